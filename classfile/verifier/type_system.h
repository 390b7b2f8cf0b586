#pragma once

#include <deque>
#include <memory_resource>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "classfile/verifier/budget.h"
#include "classfile/verifier/frame.h"
#include "classfile/verifier/verifier.h"

namespace classfile::verifier {

/// The types that one class mentions, and how they relate. Types with one name are equal without being loaded, which
/// is sound because loader constraints make the loaders that exchange a value agree on its name.
class TypeSystem {
public:
  TypeSystem(const ClassFile& file, Hierarchy& hierarchy, Budget& budget, bool for_inference);

  ValueType self() const { return self_; }
  ValueType object() const { return object_; }
  ValueType throwable() const { return throwable_; }

  /// By a class's name or an array's descriptor. The text must outlive the verification.
  ValueType named(std::string_view name);
  /// Gives top for void.
  ValueType of_descriptor(std::string_view descriptor);
  /// Rejects an entry that is not a class.
  ValueType of_class(PoolIndex index);
  /// For a pool entry with this descriptor: a method's parameters and then its result, or a field's type alone.
  /// Valid until the next call.
  Types signature(PoolIndex index, std::string_view descriptor);

  /// Empty unless the type is an object.
  std::string_view name(ValueType type) const {
    return type.kind() == ValueType::object ? names_[type.detail()] : std::string_view();
  }
  bool is_array(ValueType type) const { return name(type).starts_with('['); }
  bool is_reference_array(ValueType type) const;
  ValueType component(ValueType array) { return of_descriptor(name(array).substr(1)); }
  ValueType array_of(ValueType component);

  bool is_assignable(ValueType from, ValueType to) {
    return from == to || to == ValueType::top || is_assignable_object(from, to);
  }
  /// The nearest type to which both are assignable, or top.
  ValueType merge(ValueType first, ValueType second);

  /// For messages.
  std::string describe(ValueType type) const;
  [[noreturn, gnu::cold]] void reject_type(std::string_view headline, ValueType found, std::string_view wanted) const;

private:
  struct Extent {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  bool is_assignable_object(ValueType from, ValueType to);
  bool search_hierarchy(ValueType from, ValueType to);

  const ClassFile& file_;
  Hierarchy& hierarchy_;
  Budget& budget_;
  bool for_inference_;

  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::unordered_map<std::string_view, std::uint32_t> numbers_{&arena_};
  std::pmr::unordered_set<std::uint64_t> proven_{&arena_};  ///< pairs of names, the first assignable to the second
  std::pmr::deque<std::pmr::string> made_names_{&arena_};
  std::vector<std::string_view> names_;

  // By pool index, so that each entry is read once.
  std::vector<ValueType> classes_;
  std::vector<Extent> signatures_;
  std::vector<ValueType> signature_types_;

  ValueType self_;
  ValueType object_;
  ValueType throwable_;
};

}  // namespace classfile::verifier
