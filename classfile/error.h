#pragma once

#include <stdexcept>
#include <string>

namespace classfile {

/// Bytes that are not a valid class. Each kind stands for the Java error of the same name.
class Error : public std::runtime_error {
public:
  enum class Kind { class_format, unsupported_class_version, no_class_def_found, verify };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

private:
  Kind kind_;
};

}  // namespace classfile
