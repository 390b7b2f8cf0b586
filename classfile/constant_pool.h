/// The constant pool (JVMS 4.4).
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace classfile {

using PoolIndex = std::uint16_t;

enum class Tag : std::uint8_t {
  unusable = 0,
  utf8 = 1,
  integer = 3,
  float_ = 4,
  long_ = 5,
  double_ = 6,
  class_ = 7,
  string = 8,
  field = 9,
  method = 10,
  interface_method = 11,
  name_and_type = 12,
  method_handle = 15,
  method_type = 16,
  dynamic = 17,
  invoke_dynamic = 18,
  module = 19,
  package = 20,
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
};

struct MemberRef : NameAndType {
  PoolIndex class_index;
};

struct DynamicRef : NameAndType {
  std::uint16_t bootstrap_method;
};

/// What a method handle does with its member (JVMS 5.4.3.5).
enum ReferenceKind : std::int32_t {
  kGetField = 1,
  kGetStatic,
  kPutField,
  kPutStatic,
  kInvokeVirtual,
  kInvokeStatic,
  kInvokeSpecial,
  kNewInvokeSpecial,
  kInvokeInterface,
};

struct MethodHandleRef {
  ReferenceKind reference_kind;
  PoolIndex member;
};

/// A checked constant pool: every entry points at entries of the right tag. Text is modified UTF-8.
///
/// tag() takes any index. The other accessors expect one of the matching tag.
class ConstantPool {
public:
  std::size_t size() const { return entries_.size(); }
  Tag tag(std::size_t index) const { return index < size() ? entries_[index].tag : Tag::unusable; }

  std::string_view utf8(PoolIndex index) const;
  /// The text that a class, string or method-type entry points at.
  std::string_view text(PoolIndex index) const;
  /// The bits of an integer, float, long or double.
  std::uint64_t bits(PoolIndex index) const;
  NameAndType name_and_type(PoolIndex index) const;
  /// Of a member or a dynamic entry.
  PoolIndex name_and_type_index(PoolIndex index) const { return entries_[index].second; }
  MemberRef member(PoolIndex index) const;
  DynamicRef dynamic(PoolIndex index) const;
  MethodHandleRef method_handle(PoolIndex index) const;

private:
  friend class PoolParser;

  struct Entry {
    Tag tag = Tag::unusable;
    std::uint16_t first = 0;  ///< an index, a reference kind or a text's length
    std::uint16_t second = 0;
    union {
      std::uint64_t bits = 0;
      const char* text;
    };
  };

  std::vector<Entry> entries_;
};

}  // namespace classfile
