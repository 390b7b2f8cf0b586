#include "gc/settings.h"

#include "gc/director/heap_flags.h"
#include "gc/director/policy.h"
#include "gc/references/pipeline.h"
#include "support/flag.h"

namespace gc {
namespace {

using support::Flag;

Flag<bool> pretouch{"AlwaysPreTouch", false, "Back heap memory with real pages as soon as it is committed"};

Flag<std::int64_t> soft_reference_ms{"SoftRefLRUPolicyMSPerMB", 1000, 0, 1'000'000'000,
                                     "Milliseconds that an unread soft reference survives, for each free MiB of heap"};
Flag<bool> clear_weak_in_young{"ClearWeakInYoung", true, "Clear weak slots in young cycles too, which ZGC does not"};
Flag<bool> mark_by_page{"MarkByPage", true, "Scan the marked objects of a page together, which ZGC does not"};
Flag<bool> disable_explicit_gc{"DisableExplicitGC", false, "Ignore System.gc()"};
Flag<bool> verifies_heap{"VerifyHeap", false, "Check the heap's invariants when marking starts and ends"};
Flag<bool> stress_gc{"StressGC", false, "Run collections back to back, moving every page"};

/// Runs again for each heap, so that tests need no command line.
void choose_defaults() {
  for (Flag<bool>* departure : {&clear_weak_in_young, &mark_by_page}) departure->set_default(!*director::use_zgc);
}

const support::FlagCheck flag_check{[](support::Problems&) { choose_defaults(); }};

}  // namespace

Settings Settings::from_flags() {
  choose_defaults();
  return {.heap = director::heap_config_from_flags(),
          .soft_max_heap = director::soft_max_heap_from_flags(),
          .soft_reference_ms_per_mib = *soft_reference_ms,
          .pipeline = &selected_pipeline(),
          .clear_weak_in_young = *gc::clear_weak_in_young,
          .mark_by_page = *gc::mark_by_page,
          .pretouch = *gc::pretouch,
          .ignore_explicit_gc = *disable_explicit_gc,
          .verify = *verifies_heap,
          .stress = *stress_gc};
}

}  // namespace gc
