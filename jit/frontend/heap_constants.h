/// Objects that are known at compile time, and those of their fields and elements that will never change.
#pragma once

#include <vector>

#include "jit/ssa/builder.h"
#include "vm/classes/class.h"

namespace jit {

/// Holds handles, so it must not outlive the compiler's HandleScope.
class HeapConstants {
public:
  HeapConstants(vm::Thread& thread, Builder& builder) : thread_(thread), builder_(builder) {}

  /// One node for each object.
  Node* object(vm::Object* object);
  Node* in_root(gc::Slot& root);
  Node* mirror(const vm::Class& klass) { return in_root(*klass.mirror); }
  Node* primitive(Type type, vm::Word bits);

  /// These two give null unless the value is a constant. The holder of a static field is its class's mirror.
  Node* field(Node* holder, const vm::Field& field);
  Node* element(Node* array, Node* index, Type type);
  /// What a field of a constant holds for now.
  Node* read(Node* holder, std::size_t offset, Type type);

  const std::vector<Node*>& objects() const { return objects_; }

private:
  vm::Thread& thread_;
  Builder& builder_;
  std::vector<Node*> objects_;
};

/// Gives each object that the graph still uses a root, and has the compilation hold those and the classes that the code
/// was made for. `objects` are all that the parser met. A safepoint, which may throw OutOfMemoryError.
void retain_constants(vm::Thread& thread, Graph& graph, const std::vector<Node*>& objects,
                      vm::Compilation& compilation);
/// Afterwards: the roots of the constants that the graph locks.
std::vector<gc::Slot*> locked_constants(Graph& graph);

}  // namespace jit
