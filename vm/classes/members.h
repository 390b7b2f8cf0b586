/// The fields and methods of a loaded class. Both stay at one address for the life of the class.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "classfile/class_file.h"
#include "vm/core/entry.h"

namespace vm {

struct Class;
class MethodCode;

struct Member {
  Class* holder = nullptr;
  std::string_view name;
  std::string_view descriptor;
  std::uint16_t access = 0;
  std::uint16_t marks = 0;  ///< those that count, given how far the holder is trusted

  bool is(classfile::AccessFlag flag) const { return (access & flag) != 0; }
  bool is_marked(classfile::Mark mark) const { return (marks & mark) != 0; }
  bool is_static() const { return is(classfile::kStatic); }
};

struct Field : Member {
  const classfile::FieldInfo* info = nullptr;  ///< null if the VM injected the field
  classfile::Type type = classfile::Type::void_;
  std::uint32_t offset = 0;  ///< into the object, or into the mirror if static

  /// A `@weak` field or Reference.referent: the collector may clear it at any safepoint.
  bool is_weak() const { return is_marked(classfile::kWeak); }
  /// A static field whose present value a compiler may write into code.
  bool is_static_constant() const;
};

/// What the Host keeps about a native method.
struct NativeBinding {
  virtual ~NativeBinding() = default;
};

struct Method : Member {
  ~Method();

  /// Where calls go:  first_call -> interpret -> baseline <-> optimised,  or  first_call -> a native or a shortcut.
  /// The step to `interpret` is a compare-and-swap, and later ones hold the History's mutex. A store releases the code,
  /// and a caller's load acquires it.
  std::atomic<Entry> entry = nullptr;

  /// The index into the vtable, or for an interface's method into its itable; kNoIndex if calls need no selection.
  static constexpr std::uint32_t kNoIndex = UINT32_MAX;
  std::uint32_t dispatch_index = kNoIndex;
  /// Whether some class has put another method in its vtable slot. See vm/compilation/assumptions.h.
  std::atomic<bool> is_overridden = false;

  std::uint16_t argument_count = 0;  ///< in values, with the receiver
  classfile::Type result = classfile::Type::void_;

  const classfile::MethodInfo* info = nullptr;  ///< null for a method-handle intrinsic
  // Sequentially consistent: a store publishes what it points at.
  std::atomic<MethodCode*> code = nullptr;  ///< from the first call of a method that has bytecode
  std::atomic<NativeBinding*> native_binding = nullptr;

  /// Sets argument_count and result.
  void read_descriptor();

  bool is_constructor() const { return name == "<init>"; }
  /// Left out of stack traces.
  bool is_hidden() const;
  /// With the receiver; not widened.
  std::vector<classfile::Type> argument_types() const;
  /// As in error messages: "int java.lang.String.indexOf(int, int)".
  std::string source_signature() const;
};

/// The same, for a method that may not exist.
std::string source_signature(const Class& holder, std::string_view name, std::string_view descriptor);

}  // namespace vm
