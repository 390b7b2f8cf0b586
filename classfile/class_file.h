/// A class file that has passed the format checks of JVMS 4.8. Immutable; its views point into its own bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "classfile/constant_pool.h"
#include "classfile/type.h"

namespace classfile {

/// Empty when the attribute is absent.
using ByteView = std::span<const std::uint8_t>;

enum AccessFlag : std::uint16_t {
  kPublic = 0x1,
  kPrivate = 0x2,
  kProtected = 0x4,
  kStatic = 0x8,
  kFinal = 0x10,
  kSuper = 0x20,
  kSynchronized = 0x20,
  kVolatile = 0x40,
  kBridge = 0x40,
  kTransient = 0x80,
  kVarargs = 0x80,
  kNative = 0x100,
  kInterface = 0x200,
  kAbstract = 0x400,
  kStrict = 0x800,
  kSynthetic = 0x1000,
  kAnnotation = 0x2000,
  kEnum = 0x4000,
  kModule = 0x8000,
};

/// The annotations that mean something to the VM. All but kWeak count only in trusted classes; the VM sees to that.
enum Mark : std::uint16_t {
  kWeak = 1 << 0,  ///< minivm.weak or java.lang.ref.weak
  kStable = 1 << 1,
  kHidden = 1 << 2,
  kCallerSensitive = 1 << 3,
  kForceInline = 1 << 4,
  kDontInline = 1 << 5,
  kCompiledLambdaForm = 1 << 6,
  kChangesCurrentThread = 1 << 7,
  kReservedStackAccess = 1 << 8,
  kScoped = 1 << 9,
};

/// What classes, fields, methods and record components all may carry, as reflection wants it.
struct Annotated {
  std::string_view generic_signature;
  ByteView annotations;
  ByteView type_annotations;
};

struct MemberInfo : Annotated, NameAndType {
  std::uint16_t access = 0;
  std::uint16_t marks = 0;
};

struct FieldInfo : MemberInfo {
  PoolIndex constant_value = 0;
};

struct ExceptionHandler {
  std::uint16_t start;
  std::uint16_t end;
  std::uint16_t target;
  PoolIndex catch_type;  ///< 0 catches everything
};

struct Code {
  std::uint16_t max_stack = 0;
  std::uint16_t max_locals = 0;
  ByteView bytes;
  std::vector<ExceptionHandler> handlers;
  ByteView attributes;  ///< checked, but decoded only on demand

  /// -1 without line numbers.
  int line_at(const ConstantPool& pool, std::uint16_t bci) const;
  /// The name that a LocalVariableTable gives the local in `slot` at `bci`.
  std::optional<std::string_view> local_name(const ConstantPool& pool, std::uint16_t slot, std::uint16_t bci) const;
};

struct MethodParameter {
  std::optional<std::string_view> name;
  std::uint16_t access;
};

struct MethodInfo : MemberInfo {
  std::optional<Code> code;
  std::vector<PoolIndex> checked_exceptions;
  std::optional<std::vector<MethodParameter>> parameters;
  ByteView parameter_annotations;
  ByteView annotation_default;
};

struct InnerClass {
  PoolIndex inner;
  PoolIndex outer;        ///< 0 for a local or anonymous class
  PoolIndex simple_name;  ///< 0 for an anonymous class
  std::uint16_t access;
};

struct EnclosingMethod {
  PoolIndex class_index;
  PoolIndex name_and_type;  ///< 0 outside a method
};

struct BootstrapMethod {
  PoolIndex method_handle;
  std::vector<PoolIndex> arguments;
};

struct RecordComponent : Annotated, NameAndType {};

struct ClassFile : Annotated {
  /// Throws classfile::Error. `name` is only for messages, and may be empty.
  /// `trusted` skips the checks of names and text, as is usual for the boot class library.
  struct Options {
    std::string_view name;
    bool trusted = false;
    bool enable_preview = false;
  };
  static std::unique_ptr<const ClassFile> parse(std::vector<std::uint8_t> bytes, const Options& options);

  std::vector<std::uint8_t> bytes;
  std::uint16_t minor_version = 0;
  std::uint16_t major_version = 0;
  ConstantPool pool;
  std::uint16_t access = 0;
  PoolIndex this_class = 0;
  PoolIndex super_class = 0;  ///< 0 only in java/lang/Object
  std::vector<PoolIndex> interfaces;
  std::vector<FieldInfo> fields;
  std::vector<MethodInfo> methods;

  std::string_view source_file;
  std::vector<InnerClass> inner_classes;
  std::optional<EnclosingMethod> enclosing_method;
  std::vector<BootstrapMethod> bootstrap_methods;
  PoolIndex nest_host = 0;
  std::vector<PoolIndex> nest_members;
  std::optional<std::vector<PoolIndex>> permitted_subclasses;
  std::optional<std::vector<RecordComponent>> record_components;

  std::string_view name() const { return pool.text(this_class); }
  /// What the InnerClasses attribute says about the class with this name, if anything.
  const InnerClass* inner_class(std::string_view wanted) const {
    for (const InnerClass& entry : inner_classes)
      if (pool.text(entry.inner) == wanted) return &entry;
    return nullptr;
  }
};

}  // namespace classfile
