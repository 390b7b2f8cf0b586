#include "vm/classes/roots.h"

#include <mutex>

#include "gc/root_set.h"
#include "vm/core/object.h"
#include "vm/vm.h"

namespace vm {
namespace {

std::mutex weak_slots_mutex;

gc::RootSet& weak_class_roots() {
  static auto& roots = *new gc::RootSet(heap(), "classes that can be unloaded", gc::Strength::final_or_phantom,
                                        gc::RootSet::Loads::only_while_reachable);
  return roots;
}

gc::RootSet& watching_roots() {
  static auto& roots = *new gc::RootSet(heap(), "watched classes", gc::Strength::final_or_phantom);
  return roots;
}

}  // namespace

WeakRoot weak_root(Thread& thread, Object* object) {
  return WeakRoot(watching_roots().add(thread, address_of(object)));
}

void RemoveWeakRoot::operator()(gc::Slot* root) const { watching_roots().remove_weak(root); }

Roots::~Roots() {
  for (gc::Slot* slot : weak_slots_) weak_class_roots().remove_weak(slot);
}

gc::Slot* Roots::add(Thread& thread, Object* object) {
  if (is_permanent_) return add_permanent_root(thread, object);
  const std::lock_guard lock(weak_slots_mutex);
  return weak_slots_.emplace_back(weak_class_roots().add(thread, address_of(object)));
}

gc::Slot* add_permanent_root(Thread& thread, Object* object) {
  static auto& roots = *new gc::RootSet(heap(), "permanent classes", gc::Strength::strong);
  return roots.add(thread, address_of(object));
}

}  // namespace vm
