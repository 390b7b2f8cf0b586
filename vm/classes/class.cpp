#include "vm/classes/class.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>

#include "support/fatal.h"
#include "vm/classes/modules.h"

namespace vm {
namespace {

/// Hands out zeroed memory below 2 GiB. Linux has 1 GiB to give there: room for a million classes.
void* allocate_low(std::size_t size) {
  constexpr std::size_t kBlockSize = std::size_t{1} << 20;
  static std::mutex mutex;
  static char* next = nullptr;
  static std::size_t left = 0;

  const std::lock_guard lock(mutex);
  if (size > left) {
    left = std::max(size, kBlockSize);
    void* block = mmap(nullptr, left, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    if (block == MAP_FAILED) support::fatal("there is no more room for classes below 2 GiB");
    next = static_cast<char*>(block);
  }
  left -= size;
  next += size;
  return next - size;
}

}  // namespace

Class& Class::allocate(std::size_t vtable_capacity) {
  return *new (allocate_low(sizeof(Class) + vtable_capacity * sizeof(Method*))) Class;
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

const Class& Class::element() const { return component ? component->element() : *this; }

std::string Class::java_name() const {
  std::string dotted = classfile::dotted(name);
  if (element().is_hidden) dotted[dotted.rfind('+')] = '/';
  return dotted;
}

std::uint16_t Class::modifiers() const {
  using namespace classfile;
  if (component) return (element().modifiers() & (kPublic | kProtected | kPrivate)) | kAbstract | kFinal;
  std::uint16_t flags = access;
  if (file) {
    const auto entry = std::ranges::find_if(
        file->inner_classes, [&](const InnerClass& inner) { return file->pool.text(inner.inner) == name; });
    if (entry != file->inner_classes.end()) flags = entry->access;
  }
  return flags & ~(kSuper | kModule);
}

std::string Class::descriptor() const {
  if (is_primitive()) return {classfile::descriptor_letter(primitive)};
  return is_array() ? name : "L" + name + ";";
}

}  // namespace vm
