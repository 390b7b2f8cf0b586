#include "runtime/watch/final_walk.h"

#include <set>

#include "gc/collector.h"
#include "runtime/watch/event_file.h"
#include "vm/gc_binding.h"
#include "vm/objects/mirrors.h"
#include "vm/vm.h"

namespace runtime {
namespace {

bool holds_statics(const HeapSnapshot& snapshot, vm::Object* mirror) {
  const vm::Class& klass = vm::class_of_mirror(mirror);
  const auto is_set = [&](const DrawnField& field) { return snapshot.read(mirror, field.offset) != nullptr; };
  return !klass.is_primitive() && is_program_class(klass) && std::ranges::any_of(drawn_statics(klass), is_set);
}

std::string describe_object(const HeapSnapshot& snapshot, vm::Object* object, bool is_reachable) {
  const gc::Address address = vm::address_of(object);
  const vm::Class& klass = is_mirror(object) ? vm::class_of_mirror(object) : object->klass();
  std::vector<std::string> values;
  for (const DrawnField& field : is_mirror(object) ? drawn_statics(klass) : drawn_fields(klass, size_of(address))) {
    if (!field.is_reference()) {
      values.push_back(json_string(primitive_text(address, field)));
    } else if (const vm::Object* target = snapshot.read(object, field.offset)) {
      values.push_back(std::to_string(heap_offset(vm::address_of(target))));
    } else {
      values.emplace_back("null");
    }
  }
  return fmt::format(R"({{"address":{},"class":{},"is_reachable":{},"fields":{}}})", heap_offset(address),
                     json_string(vm::gc_binding().name_of(klass)), is_reachable, json_list(values));
}

}  // namespace

std::uintptr_t heap_offset(gc::Address address) {
  return std::uintptr_t(address) - vm::heap().collector().address_range().start;
}

std::string describe_heap(const HeapSnapshot& snapshot, const std::vector<Tracked>& drawn) {
  std::set<vm::Object*> unreached;
  for (const Tracked& object : drawn)
    if (vm::object_at(object.address)->class_word == object.class_word) unreached.insert(vm::object_at(object.address));

  std::vector<std::string> objects;
  snapshot.objects().for_each([&](vm::Object* object) {
    const vm::Class& klass = object->klass();
    const bool is_own =
        is_mirror(object) ? holds_statics(snapshot, object) : !klass.is_array() && is_program_class(klass);
    if (unreached.erase(object) != 0 || is_own) objects.push_back(describe_object(snapshot, object, true));
  });
  for (vm::Object* object : unreached) objects.push_back(describe_object(snapshot, object, false));
  return json_list(objects);
}

}  // namespace runtime
