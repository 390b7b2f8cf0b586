#include "runtime/profile/reference_supply.h"

#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using namespace vm;

constexpr std::size_t kReferenceBatch = 64;

LibraryField<Object*> queue_field{"java/lang/ref/Reference", "queue"};

gc::Slot& root_of_null_queue(Thread& thread) {
  const Class& queue = LibraryClass("java/lang/ref/ReferenceQueue").initialized(thread);
  return *add_permanent_root(thread,
                             LibraryField<Object*>(queue.name, "NULL_QUEUE").get(thread, mirror_of(thread, queue)));
}

}  // namespace

ReferenceSupply::ReferenceSupply(Thread& thread)
    : reference_class_(LibraryClass("java/lang/ref/WeakReference").initialized(thread)),
      null_queue_(root_of_null_queue(thread)),
      roots_(heap(), "allocation samples", gc::Strength::strong) {}

Handle ReferenceSupply::take(Thread& thread) {
  std::unique_lock lock(mutex_);
  if (!spare_.empty()) {
    const Handle reference(thread, load(thread, *spare_.back()));
    roots_.remove(thread, spare_.back());
    spare_.pop_back();
    return reference;
  }
  lock.unlock();
  const Handle reference(thread, set_up(thread, object_at(heap().allocate(thread, reference_class_.fixed_size))));
  lock.lock();
  while (spare_.size() < kReferenceBatch) {
    const Object* another = try_to_make(thread);
    if (!another) break;
    spare_.push_back(roots_.add(thread, address_of(another)));
  }
  return reference;
}

Object* ReferenceSupply::try_to_make(Thread& thread) const {
  return set_up(thread, try_allocate(thread, reference_class_, reference_class_.fixed_size));
}

Object* ReferenceSupply::set_up(Thread& thread, Object* memory) const {
  if (!memory) return nullptr;
  memory->class_word = reference_class_.word();
  gc::Heap::tag_weak_slots(thread, address_of(memory));
  queue_field.set(thread, memory, load(thread, null_queue_));
  return memory;
}

}  // namespace runtime
