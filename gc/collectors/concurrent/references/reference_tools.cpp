#include "gc/collectors/concurrent/references/reference_tools.h"

namespace gc::concurrent {

ReferenceTools::ReferenceTools(const Materials& materials, const ReferenceLayout* layout)
    : palette_(materials.palette),
      marks_(materials.marks),
      relocator_(materials.relocator),
      remembered_(materials.remembered),
      block_(materials.resurrection),
      breakpoints_(materials.breakpoints),
      generation_(materials.generation),
      layout_(layout ? *layout : ReferenceLayout{}),
      no_queue_(layout ? read(*layout->null_queue) : Address::null) {}

}  // namespace gc::concurrent
