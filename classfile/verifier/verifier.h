/// The bytecode verifier (JVMS 4.10): the proof that a class's code never uses a value as a type that it does not have.
///
/// From version 51 on, code is checked against its stack maps (type_checker.cpp). Before version 50 the types are
/// inferred (type_inference.cpp), and version 50 gets both chances. The two share the rules for each instruction
/// (effects.h).
#pragma once

#include <string_view>

#include "classfile/class_file.h"

namespace classfile::verifier {

/// What the verifier needs to know of other classes. Names are of classes and interfaces, never of arrays, and mean
/// what they mean to the loader of the class being verified. Whatever these throw passes through the verifier.
///
/// A question may load a class, which a program can observe, so the verifier asks only where stock java would load.
class Hierarchy {
public:
  /// The name by which the other questions mean the class being verified. A hidden class's is not that of its file.
  virtual std::string_view own_name() = 0;
  virtual bool is_interface(std::string_view name) = 0;
  virtual bool is_subclass(std::string_view name, std::string_view ancestor) = 0;
  /// The text must outlive the verification.
  virtual std::string_view common_superclass(std::string_view first, std::string_view second) = 0;
  /// Whether `holder` is a superclass of the class being verified, and the field or method that it declares or inherits
  /// is protected and belongs to another run-time package.
  virtual bool is_protected_elsewhere(std::string_view holder, NameAndType member) = 0;
  /// Called every few dozen microseconds, so that a large class does not hold up a pause.
  virtual void yield() {}

protected:
  ~Hierarchy() = default;
};

/// Throws classfile::Error: of the kind class_format for malformed tables, and otherwise verify.
void verify(const ClassFile& file, Hierarchy& hierarchy);

}  // namespace classfile::verifier
