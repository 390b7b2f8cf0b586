#include "vm/classes/class.h"

#include "vm/classes/loader.h"
#include "vm/classes/low_memory.h"
#include "vm/classes/modules.h"

namespace vm {

Class::Owner Class::allocate(std::size_t vtable_capacity, bool is_permanent) {
  const std::span<std::byte> block = low_memory().take(sizeof(Class) + vtable_capacity * sizeof(Method*));
  return Owner(new (block.data()) Class(block.size(), is_permanent));
}

void Class::Destroy::operator()(Class* klass) const {
  const std::span block(reinterpret_cast<std::byte*>(klass), klass->block_size_);
  klass->~Class();
  low_memory().give_back(block);
}

Module& Class::module() const { return *package->module; }

bool Class::search_supertypes(const Class& other) const {
  if (other.is_interface()) return itable_for(other) != nullptr;
  if (other.is_array()) return kind == gc::ShapeKind::reference_array && component->is_subtype_of(*other.component);
  for (const Class* ancestor = super; ancestor; ancestor = ancestor->super)
    if (ancestor == &other) return true;
  return false;
}

Method* Class::declared_method(std::string_view wanted, std::string_view descriptor) {
  for (Method& method : methods)
    if (method.name == wanted && method.descriptor == descriptor) return &method;
  return nullptr;
}

Field* Class::declared_field(std::string_view wanted, std::string_view descriptor) {
  for (Field& field : fields)
    if (field.name == wanted && (descriptor.empty() || field.descriptor == descriptor)) return &field;
  return nullptr;
}

bool Class::is_boot_class(std::string_view wanted) const { return loader->is_boot() && name == wanted; }

const Class& Class::element() const { return component ? component->element() : *this; }

std::string Class::java_name() const {
  std::string dotted = classfile::dotted(name);
  if (element().is_hidden) dotted[dotted.rfind('+')] = '/';
  return dotted;
}

std::uint16_t Class::modifiers() const {
  using namespace classfile;
  if (component) return (element().modifiers() & (kPublic | kProtected | kPrivate)) | kAbstract | kFinal;
  const InnerClass* entry = file ? file->inner_class(file->name()) : nullptr;
  return (entry ? entry->access : access) & ~(kSuper | kModule);
}

std::string Class::descriptor() const {
  if (is_primitive()) return {classfile::descriptor_letter(primitive)};
  return is_array() ? name : "L" + name + ";";
}

}  // namespace vm
