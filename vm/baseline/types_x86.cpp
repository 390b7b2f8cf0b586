/// Templates for type tests, and for the profiles of classes. Unless they say otherwise they take a class in eax, keep
/// it, and may change rcx and rdx.
#include "vm/baseline/templates.h"

namespace vm::baseline {
namespace {

bool search_supertypes(const Class& klass, const Class& super) { return klass.search_supertypes(super); }

}  // namespace

/// Those in the profile that live as long as this code, and so may be named in it. The others are null.
std::array<Class*, 2> Templates::seen_classes() const {
  std::array<Class*, 2> classes{};
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const std::uint32_t seen = step().profile[index];
    if (!Step::is_class(seen)) continue;
    auto* klass = from_word<Class*>(seen);
    const bool shares_loader = klass->is_tied_to_loader && !klass->is_array() && !klass->is_hidden &&
                               klass->loader == root_.code.method.holder->loader;
    if (klass->is_permanent() || shares_loader) classes[index] = klass;
  }
  return classes;
}

/// A profile changes at most three times, and the interpreter can do that.
void Templates::profile_class() {
  auto& profile = step().profile;
  if (Step::is_votes(profile[1])) return;
  const Label known = new_label();
  cmp(eax, ptr[absolute(&profile[0])]);
  go_if(When::not_equal, aside([this, second = &profile[1], known, unseen = exit()] {
          mov(ecx, ptr[absolute(second)]);
          cmp(eax, ecx);
          go_if(When::equal, known);
          dec(ecx);
          cmp(ecx, Step::kMostVotes);
          go_if(When::below, known);
          go_to(unseen);
        }));
  bind(known);
}

/// After Boyer and Moore, "MJRTY: A Fast Majority Vote Algorithm". The votes pile up only for a class that most of the
/// receivers have. Whatever other threads store meanwhile, this stores a valid count.
void Templates::vote_on_class() {
  constexpr std::uint32_t kVotesAgainst = 3;
  auto& profile = step().profile;
  const Label counted = new_label();
  const Label done = new_label();
  movzx(ecx, byte[absolute(&profile[1])]);
  cmp(eax, ptr[absolute(&profile[0])]);
  go_if(When::not_equal, aside([this, favourite = &profile[0], counted] {
          sub(ecx, kVotesAgainst);
          go_if(When::greater, counted);
          mov(ptr[absolute(favourite)], eax);
          mov(ecx, Step::kFewestVotes);
          go_to(counted);
        }));
  cmp(ecx, Step::kMostVotes);
  go_if(When::equal, done);
  inc(ecx);
  bind(counted);
  mov(ptr[absolute(&profile[1])], ecx);
  bind(done);
}

void Templates::profile_null(const Step& step, Label unseen) {
  if (step.has_seen(kSawNull)) return;
  test(byte[absolute(&step.events)], kSawNull);
  go_if(When::equal, unseen);
}

/// Finds "equal" if there is one, and then rcx points at it.
void Templates::find_itable(const Class& interface) {
  const Label done = new_label();
  lea(rcx, ptr[rax + offsetof(Class, hashed_itables) + interface.itable_slot * sizeof(Itable)]);
  cmp(dword[rcx + offsetof(Itable, interface)], interface.word());
  go_if(When::not_equal, aside([this, wanted = interface.word(), done] {
          const Label next = new_label();
          const Label compare = new_label();
          mov(edx, ptr[rcx + offsetof(Itable, interface)]);
          mov(rcx, ptr[rax + offsetof(Class, itables)]);
          sub(rcx, sizeof(Itable));
          bind(next);
          test(edx, edx);
          go_if(When::not_equal, compare);
          inc(edx);
          go_to(done);
          bind(compare);
          add(rcx, sizeof(Itable));
          mov(edx, ptr[rcx + offsetof(Itable, interface)]);
          cmp(edx, wanted);
          go_if(When::not_equal, next);
          go_to(done);
        }));
  bind(done);
}

/// Profiles the class, and finds "equal" if it is a subtype. Keeps no register.
void Templates::test_subtype(const Class& super) {
  if (super.display_depth < Class::kDisplaySize) {
    profile_class();
    return cmp(dword[rax + offsetof(Class, display) + super.display_depth * sizeof(Class*)], super.word());
  }
  const Label done = new_label();
  for (const Class* seen : seen_classes()) {
    if (!seen || !seen->is_subtype_of(super)) continue;
    cmp(eax, seen->word());
    go_if(When::equal, done);
  }
  profile_class();
  if (super.is_interface()) {
    find_itable(super);
  } else {
    cmp(eax, super.word());
    go_if(When::equal, done);
    mov(edi, eax);
    mov(esi, super.word());
    call_helper(search_supertypes);
    cmp(al, 1);
  }
  bind(done);
}

void Templates::test_type() {
  const bool is_cast = instruction().op == Op::check_cast;
  const bool is_linked = is_ready(step());
  if (!is_linked && !step().has_seen(kSawNull)) return always_exit();

  const Label decided = new_label();
  fetch(rax, instruction().a);
  test(rax, rax);
  go_if(When::equal, aside([this, &step = step(), is_cast, decided, unseen = exit()] {
          profile_null(step, unseen);
          cmp(eax, is_cast ? 0 : 1);
          go_to(decided);
        }));
  mov(eax, ptr[rax]);
  is_linked ? test_subtype(*step().linked<Class>()) : go_to(exit());
  bind(decided);
  if (is_cast) return go_if(When::not_equal, exit());
  sete(al);
  movzx(eax, al);
  set_result();
}

}  // namespace vm::baseline
