#include "gc/collectors/concurrent/options.h"

#include "gc/director/policy.h"
#include "support/flag.h"

namespace gc::concurrent {
namespace {

support::Flag<bool> young_flag{"ClearWeakInYoung", true, "Clear weak slots in young cycles too, which ZGC does not"};
support::Flag<bool> by_page_flag{"MarkByPage", true, "Scan the marked objects of a page together, which ZGC does not"};

/// Runs again for each heap, so that tests need no command line.
void choose_defaults() {
  for (support::Flag<bool>* departure : {&young_flag, &by_page_flag}) departure->set_default(!*director::use_zgc);
}

const support::FlagCheck flag_check{[](support::Problems&) { choose_defaults(); }};

}  // namespace

Options Options::from_flags() {
  choose_defaults();
  return {.pipeline = &selected_pipeline(), .clear_weak_in_young = *young_flag, .mark_by_page = *by_page_flag};
}

}  // namespace gc::concurrent
