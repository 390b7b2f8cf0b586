#include "runtime/profile/lifetimes.h"

#include <algorithm>

#include "gc/collector.h"
#include "support/flag.h"
#include "support/os_cpu.h"
#include "vm/objects/library.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using namespace vm;

LibraryField<Object*> referent_field{"java/lang/ref/Reference", "referent"};

bool can_know_promotion(Thread& thread) {
  const bool minors_clear = !heap().is_concurrent() || support::find_flag("ClearWeakInYoung")->value_text() == "true";
  return minors_clear && heap().collector().is_old(address_of(thread.java_thread)).has_value();
}

}  // namespace

Lifetimes::Lifetimes(Thread& thread, const ReferenceSupply& references)
    : references_(references),
      roots_(heap(), "allocation samples", gc::Strength::strong),
      knows_promotion_(can_know_promotion(thread)),
      readings_{{support::Seconds(), 0}} {}

bool Lifetimes::is_young(const Object* object) const {
  return knows_promotion_ && !*heap().collector().is_old(address_of(object));
}

void Lifetimes::follow(Thread& thread, Object* reference, Object* object, Site& site, double weight) {
  look_after_collections(thread);
  referent_field.set(thread, reference, object);
  clock_ += std::uint64_t(weight);
  readings_.emplace_back(support::uptime(), clock_);
  Sample& sample = samples_.emplace_back(
      Sample{roots_.add(thread, address_of(reference)), &site, weight, clock_, clock_, is_young(object)});
  // The reference may be older than the object.
  update(thread, sample, 0, 0);
}

void Lifetimes::look_after_collections(Thread& thread) {
  const gc::Journal::Entry minor = heap().journal().totals(gc::Journal::kMinorCollection).latest;
  const gc::Journal::Entry major = heap().journal().totals(gc::Journal::kMajorCollection).latest;
  if (std::exchange(collections_seen_, minor.number + major.number) == minor.number + major.number) return;
  const std::uint64_t minor_start = clock_at(minor.start), major_start = clock_at(major.start);
  while (readings_.size() > 1 && readings_[1].first <= major.start) readings_.pop_front();

  const bool only_young_changed = std::exchange(majors_seen_, major.number) == major.number && knows_promotion_;
  std::size_t kept = 0;
  for (Sample& sample : samples_)
    if ((only_young_changed && !sample.is_young) || update(thread, sample, minor_start, major_start))
      samples_[kept++] = sample;
  samples_.resize(kept);
}

bool Lifetimes::update(Thread& thread, Sample& sample, std::uint64_t minor_start, std::uint64_t major_start) {
  Object* reference = load(thread, *sample.reference);
  const Object* object = object_at(gc::peek(thread, referent_field.slot(reference)));
  if (!object) {
    sample.site->add_life({sample.last_alive - sample.birth, clock_ - sample.birth, true}, sample.weight);
    roots_.remove(thread, sample.reference);
    return false;
  }
  sample.last_alive = std::max({sample.last_alive, major_start, sample.is_young ? minor_start : 0});
  if (sample.is_young && !is_young(object)) {
    sample.is_young = false;
    sample.site->promoted_bytes += sample.weight;
  }
  // A minor does not judge an old reference, which would so keep a young object alive until it was promoted.
  if (!sample.is_young || is_young(reference)) return true;
  if (Object* fresh = references_.try_to_make(thread)) {
    referent_field.set(thread, fresh, referent_field.get(thread, reference));
    gc::clear_referent(thread, referent_field.slot(reference));
    store(thread, *sample.reference, fresh);
  }
  return true;
}

/// Zero before the first reading that is still kept.
std::uint64_t Lifetimes::clock_at(support::Seconds time) const {
  const auto later = std::ranges::upper_bound(readings_, time, {}, &decltype(readings_)::value_type::first);
  return later == readings_.begin() ? 0 : std::prev(later)->second;
}

void Lifetimes::finish(Thread& thread) {
  look_after_collections(thread);
  for (const Sample& sample : std::exchange(samples_, {}))
    sample.site->add_life({sample.last_alive - sample.birth, clock_ - sample.birth, false}, sample.weight);
}

}  // namespace runtime
