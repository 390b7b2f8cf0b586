#pragma once

#include "classfile/verifier/verifier.h"

namespace classfile::test {

/// Classes without a VM. Every name is a class, and a subclass of any other, so that much code passes.
class LenientHierarchy final : public verifier::Hierarchy {
public:
  explicit LenientHierarchy(const ClassFile& file) : name_(file.name()) {}

  std::string_view own_name() override { return name_; }
  bool is_interface(std::string_view /*name*/) override { return false; }
  bool is_subclass(std::string_view /*name*/, std::string_view /*ancestor*/) override { return true; }
  std::string_view common_superclass(std::string_view first, std::string_view second) override {
    return std::min(first, second);
  }
  bool is_protected_elsewhere(std::string_view /*holder*/, NameAndType /*member*/) override { return false; }
  void yield() override { ++yields; }

  int yields = 0;

private:
  std::string_view name_;
};

}  // namespace classfile::test
