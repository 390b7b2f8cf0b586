#include "vm/compilation/code_roots.h"

#include <utility>

#include "gc/root_set.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/vm.h"

namespace vm {
namespace {

gc::RootSet& roots_of_code_in_use() {
  static auto& roots = *new gc::RootSet(heap(), "compiled code", gc::Strength::strong);
  return roots;
}

}  // namespace

void CodeRoots::hold(Thread& thread, Class& keeper, std::vector<Handle> objects) {
  if (!keeper.is_permanent()) objects.push_back(mirror_handle(thread, keeper));
  const Handle array = new_array_of(thread, object_class.loaded(thread), objects);
  array_ = weak_root(thread, *array);
  if (keeper.is_permanent()) {
    strong_root_ = roots_of_code_in_use().add(thread, address_of(*array));
    return;
  }
  const Handle box = new_array_of(thread, object_class.loaded(thread), {&array, 1});
  retain(thread, keeper, box);
  box_ = weak_root(thread, *box);
}

void CodeRoots::let_go(Thread& thread) {
  if (strong_root_) roots_of_code_in_use().remove(thread, std::exchange(strong_root_, nullptr));
  if (Object* box = box_ ? load(thread, *box_) : nullptr) set_element(thread, box, 0, static_cast<Object*>(nullptr));
}

}  // namespace vm
