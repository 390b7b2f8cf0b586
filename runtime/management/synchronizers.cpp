#include "runtime/management/synchronizers.h"

#include "gc/object/slots.h"
#include "runtime/diagnostics/thread_samples.h"
#include "runtime/heap_dump/object_set.h"
#include "vm/objects/mirrors.h"

namespace runtime {

SynchronizersByOwner find_owned_synchronizers(vm::Thread& thread) {
  ObjectSet seen;
  std::vector<vm::Object*> unscanned;
  const auto reach = [&](vm::Object* object) {
    if (object && seen.insert(object)) unscanned.push_back(object);
  };
  thread.handles.for_each(reach);

  SynchronizersByOwner found;
  while (!unscanned.empty()) {
    vm::Object* object = unscanned.back();
    unscanned.pop_back();
    if (vm::Object* owner = synchronizer_owner(thread, object)) found[id_of(owner)].emplace_back(thread, object);

    reach(mirror_of(thread, object->klass()));
    const gc::Address address = vm::address_of(object);
    const gc::Shape& shape = gc::shape_of(address);
    for (const std::uint32_t offset : shape.strong_slots) reach(vm::load(thread, gc::slot_at(address, offset)));
    if (shape.kind != gc::ShapeKind::reference_array) continue;
    for (gc::Slot& slot : gc::elements_of(address, shape)) reach(vm::load(thread, slot));
  }
  return found;
}

}  // namespace runtime
