#include "gc/references/reference_tools.h"

#include "gc/collector.h"

namespace gc {

ReferenceTools::ReferenceTools(Collector& collector, Generation generation, const ReferenceLayout* layout)
    : palette_(collector.palette),
      marks_(collector.marks),
      relocator_(collector.relocator),
      remembered_(collector.remembered),
      block_(collector.resurrection),
      breakpoints_(collector.breakpoints),
      generation_(generation),
      layout_(layout ? *layout : ReferenceLayout{}),
      no_queue_(layout ? read(*layout->null_queue) : Address::null) {}

}  // namespace gc
