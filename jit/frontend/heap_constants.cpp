#include "jit/frontend/heap_constants.h"

#include <set>

#include "jit/runtime/helpers.h"
#include "vm/classes/unloading.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/values.h"

namespace jit {
namespace {

/// Reflection may write the final instance fields of ordinary classes.
bool has_true_finals(const vm::Class& klass) {
  if (klass.is_hidden || (klass.super && klass.super->is_boot_class("java/lang/Record"))) return true;
  if (!klass.loader->is_boot() || klass.name == "java/lang/invoke/CallSite") return false;  // natives set its target
  for (const std::string_view package : {"java/lang/", "sun/invoke/", "jdk/internal/reflect/", "jdk/internal/foreign/"})
    if (klass.name.starts_with(package)) return true;
  return klass.name.find("FieldUpdater") != std::string::npos;
}

}  // namespace

Node* HeapConstants::object(vm::Object* object) {
  if (!object) return builder_.null();
  for (Node* known : objects_)
    if (*known->object == object) return known;
  return objects_.emplace_back(builder_.graph.add({.op = Op::object,
                                                   .type = Type::reference,
                                                   .facts = {&object->klass(), true, true},
                                                   .object = vm::Handle(thread_, object)}));
}

Node* HeapConstants::in_root(gc::Slot& root) {
  Node* node = object(vm::load(thread_, root));
  if (node->op == Op::object) node->root = &root;
  return node;
}

Node* HeapConstants::primitive(Type type, vm::Word bits) {
  return builder_.constant(classfile::widened(type),
                           static_cast<std::int64_t>(type == Type::float_ ? bits & UINT32_MAX : bits));
}

Node* HeapConstants::read(Node* holder, std::size_t offset, Type type) {
  const vm::Word bits = vm::read_value(thread_, *holder->object, offset, type);
  return type == Type::reference ? object(vm::from_word<vm::Object*>(bits)) : primitive(type, bits);
}

Node* HeapConstants::field(Node* holder, const vm::Field& field) {
  if (holder->op != Op::object || field.is_weak()) return nullptr;
  const bool is_stable = field.is_marked(classfile::kStable);
  const bool is_final =
      field.is_static() ? field.is_static_constant() : field.is(classfile::kFinal) && has_true_finals(*field.holder);
  if (!is_stable && !is_final) return nullptr;

  Node* value = read(holder, field.offset, field.type);
  // Zero may only mean "not yet": an object can be reachable while its constructor runs.
  if (value->is_constant(0) && !(is_final && (field.is_static() || field.holder->loader->is_boot()))) return nullptr;
  if (is_stable && value->op == Op::object)
    value->stable_dimensions = static_cast<std::uint8_t>(field.descriptor.find_first_not_of('['));
  return value;
}

Node* HeapConstants::element(Node* array, Node* index, Type type) {
  if (array->stable_dimensions == 0 || !index->is_constant()) return nullptr;
  const vm::Class& klass = *array->facts.klass;
  Node* value = read(array, klass.fixed_size + (index->bits << klass.element_shift), type);
  if (value->op == Op::object) value->stable_dimensions = array->stable_dimensions - 1;
  return value->is_constant(0) ? nullptr : value;
}

void retain_constants(vm::Thread& thread, Graph& graph, const std::vector<Node*>& objects,
                      vm::Compilation& compilation) {
  std::set<const vm::Class*> classes;
  for (const Node* node : objects)
    classes.insert(vm::class_class.is_instance(node->object) ? &vm::class_of_mirror(node->object)
                                                             : &node->object->klass());
  std::vector<vm::Handle> held;
  for (const vm::Class* klass : classes)
    if (!vm::outlives(thread, *klass, *compilation.keeper)) held.push_back(vm::mirror_handle(thread, *klass));

  const auto add_root = [&](Node* used) {
    if (used->op != Op::object || used->root) return;
    used->root = compilation.roots.slot_for(thread, *used->object);
    held.push_back(used->object);
  };
  for (const Block* block : graph.reverse_postorder())
    for (const Node* node : block->nodes) for_each_use(*node, add_root);
  compilation.roots.hold(thread, *compilation.keeper, std::move(held));
}

std::vector<gc::Slot*> locked_constants(Graph& graph) {
  std::set<gc::Slot*> roots;
  for (const Block* block : graph.reverse_postorder()) {
    for (const Node* node : block->nodes) {
      const bool unlocks =
          node->op == Op::call_runtime && node->pointer<decltype(helpers::monitor_exit)>() == helpers::monitor_exit;
      if (unlocks && node->inputs[0]->unrefined()->root) roots.insert(node->inputs[0]->unrefined()->root);
    }
  }
  return {roots.begin(), roots.end()};
}

}  // namespace jit
