#include "vm/compilation/assumptions.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "vm/compilation/history.h"
#include "vm/objects/library.h"
#include "vm/threads/safepoints.h"

namespace vm {
namespace {

LibraryField<Object*> site_target{"java/lang/invoke/CallSite", "target"};
/// Stands for the site, which moves, once the compiler has relied on it. Odd, unlike the address of a Method.
LibraryField<Word> site_subject{"java/lang/invoke/CallSite", "vmsubject"};

std::mutex assumptions_mutex;
auto& dependents = *new std::set<std::pair<Word, Compilation*>>;
int invalidations_under_way = 0;

void invalidate_dependents(Thread& thread, std::span<const Word> subjects) {
  {
    const std::lock_guard lock(assumptions_mutex);
    // Another thread may have raised the same flags, and not yet know that every frame will see them.
    bool must_wait = invalidations_under_way > 0;
    for (const Word subject : subjects) {
      for (auto each = dependents.lower_bound({subject, nullptr}); each != dependents.end() && each->first == subject;
           each = dependents.erase(each)) {
        must_wait |= !each->second->assumptions.have_fallen.exchange(true);
        on_deoptimization(thread, *each->second, DeoptReason::fallen_assumption);
      }
    }
    if (!must_wait) return;
    ++invalidations_under_way;
  }
  // A running frame may have passed its test already. It makes another after its next safepoint.
  const Stopped stopped(thread);
  handshake_all([](Thread&) {});
  const std::lock_guard lock(assumptions_mutex);
  --invalidations_under_way;
}

}  // namespace

void Assumptions::stop_watching() {
  const std::lock_guard lock(assumptions_mutex);
  for (const Word subject : subjects_) dependents.erase({subject, owner_});
}

void Assumptions::assume_not_overridden(const Method& method) {
  methods_.push_back(&method);
  subjects_.push_back(to_word(&method));
}

void Assumptions::assume_target(Handle site, Handle target) {
  const std::lock_guard lock(assumptions_mutex);
  static Word sites_seen = 0;
  if (site_subject.get(site) == 0) site_subject.set(site, 2 * sites_seen++ + 1);
  targets_.push_back({site, target});
  subjects_.push_back(site_subject.get(site));
}

bool Assumptions::commit(Thread& thread, Compilation& owner, support::FunctionRef<bool()> install) {
  // A setter writes the target and then reads the subject. This is the reverse, so one of the two sees the other.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  const std::lock_guard lock(assumptions_mutex);
  const auto is_overridden = [](const Method* method) { return method->is_overridden.load(); };
  const auto has_changed = [&](const Target& target) { return site_target.get(thread, target.site) != *target.handle; };
  if (std::ranges::any_of(methods_, is_overridden) || std::ranges::any_of(targets_, has_changed)) return false;
  if (!install()) return false;
  owner_ = &owner;
  for (const Word subject : subjects_) dependents.emplace(subject, owner_);
  return true;
}

void note_overridden(Thread& thread, std::span<Method* const> methods) {
  std::vector<Word> subjects;
  for (Method* method : methods) {
    method->is_overridden = true;
    subjects.push_back(to_word(method));
  }
  if (!subjects.empty()) invalidate_dependents(thread, subjects);
}

void set_call_site_target(Thread& thread, Handle site, Handle target) {
  const gc::Address previous = gc::exchange(thread, site_target.slot(site), address_of(*target));
  const Word subject = site_subject.get(site);
  if (subject != 0 && previous != address_of(*target)) invalidate_dependents(thread, {&subject, 1});
}

}  // namespace vm
