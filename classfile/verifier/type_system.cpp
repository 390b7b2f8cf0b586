#include "classfile/verifier/type_system.h"

#include <fmt/core.h>

namespace classfile::verifier {
namespace {

/// What an entry in a hash table, or a question to the Hierarchy, costs in the Budget's steps.
constexpr std::size_t kLookUpSteps = 64;

}  // namespace

TypeSystem::TypeSystem(const ClassFile& file, Hierarchy& hierarchy, Budget& budget, bool for_inference)
    : file_(file),
      hierarchy_(hierarchy),
      budget_(budget),
      for_inference_(for_inference),
      classes_(file.pool.size()),
      signatures_(file.pool.size()) {
  numbers_.reserve(file.pool.size() / 8);
  self_ = named(hierarchy.own_name());
  object_ = named("java/lang/Object");
  throwable_ = named("java/lang/Throwable");
}

ValueType TypeSystem::named(std::string_view name) {
  budget_.spend(kLookUpSteps + name.size());  // which also keeps the numbers below kMaxDetail
  const auto [entry, is_new] = numbers_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(name);
  return {ValueType::object, entry->second};
}

ValueType TypeSystem::of_descriptor(std::string_view descriptor) {
  switch (widened(type_of(descriptor))) {
    case Type::int_: return ValueType::int_;
    case Type::float_: return ValueType::float_;
    case Type::long_: return ValueType::long_;
    case Type::double_: return ValueType::double_;
    case Type::void_: return ValueType::top;
    default: return named(descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
  }
}

ValueType TypeSystem::of_class(PoolIndex index) {
  if (file_.pool.tag(index) != Tag::class_) reject_code("Illegal type at constant pool entry");
  if (classes_[index] == ValueType::top) {
    // A hidden class can name itself in a class entry, but not in a descriptor.
    const std::string_view text = file_.pool.text(index);
    classes_[index] = text == file_.name() ? self_ : named(text);
  }
  return classes_[index];
}

Types TypeSystem::signature(PoolIndex index, std::string_view descriptor) {
  Extent& extent = signatures_[index];
  if (extent.size == 0) {
    extent.start = signature_types_.size();
    budget_.spend(4 * descriptor.size());
    if (descriptor.front() == '(') {
      descriptor.remove_prefix(1);
      while (descriptor.front() != ')') signature_types_.push_back(of_descriptor(take_field_descriptor(descriptor)));
      descriptor.remove_prefix(1);
    }
    signature_types_.push_back(of_descriptor(descriptor));
    extent.size = signature_types_.size() - extent.start;
  }
  return Types(signature_types_).subspan(extent.start, extent.size);
}

bool TypeSystem::is_reference_array(ValueType type) const {
  return name(type).starts_with("[L") || name(type).starts_with("[[");
}

ValueType TypeSystem::array_of(ValueType component) {
  const std::string array =
      is_array(component) ? fmt::format("[{}", name(component)) : fmt::format("[L{};", name(component));
  const auto known = numbers_.find(array);
  if (known != numbers_.end()) return named(known->first);
  budget_.spend(4 * array.size());
  return named(made_names_.emplace_back(array));
}

bool TypeSystem::is_assignable_object(ValueType from, ValueType to) {
  if (to.kind() != ValueType::object) return false;
  if (from.kind() != ValueType::object) return from == ValueType::null;
  if (to == object_) return true;
  const std::uint64_t pair = std::uint64_t{from.detail()} << 32 | to.detail();
  budget_.spend(4);
  if (proven_.contains(pair)) return true;
  budget_.spend(2 * kLookUpSteps);
  return search_hierarchy(from, to) && proven_.insert(pair).second;
}

bool TypeSystem::search_hierarchy(ValueType from, ValueType to) {
  if (is_array(to))
    return is_reference_array(from) && is_reference_array(to) && is_assignable(component(from), component(to));
  if (!hierarchy_.is_interface(name(to))) return !is_array(from) && hierarchy_.is_subclass(name(from), name(to));
  // Any instance passes for an interface: calls and array stores test that when they run. Stock java lets old class
  // files do the same with an array of primitives.
  return !is_array(from) || name(to) == "java/lang/Cloneable" || name(to) == "java/io/Serializable" ||
         (for_inference_ && !is_reference_array(from));
}

ValueType TypeSystem::merge(ValueType first, ValueType second) {
  if (first == second) return first;
  const auto is_initialized = [](ValueType type) {
    return type == ValueType::null || type.kind() == ValueType::object;
  };
  if (!is_initialized(first) || !is_initialized(second)) return ValueType::top;
  if (first == ValueType::null) return second;
  if (second == ValueType::null) return first;
  if (is_reference_array(first) && is_reference_array(second))
    return array_of(merge(component(first), component(second)));
  if (first == object_ || second == object_ || is_array(first) || is_array(second)) return object_;
  budget_.spend(2 * kLookUpSteps);
  return named(hierarchy_.common_superclass(name(first), name(second)));
}

std::string TypeSystem::describe(ValueType type) const {
  static constexpr std::string_view kWords[] = {
      "top",           "integer", "float", "long", "double",           "half of a long or double",
      "returnAddress", "null",    "",      "",     "uninitializedThis"};
  if (type.kind() == ValueType::object) return fmt::format("'{}'", name(type));
  if (type.kind() == ValueType::uninitialized) return fmt::format("uninitialized {}", type.detail());
  return std::string(kWords[type.kind()]);
}

void TypeSystem::reject_type(std::string_view headline, ValueType found, std::string_view wanted) const {
  reject_code(fmt::format("{}\nType {} is not assignable to {}", headline, describe(found), wanted));
}

}  // namespace classfile::verifier
