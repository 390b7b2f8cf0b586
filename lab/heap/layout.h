#pragma once

#include <optional>

#include "lab/heap/dump.h"

namespace lab::heap {

/// How large objects were in the VM, before alignment. HPROF does not say, but minivm's classes state their sizes, and
/// the constants of any VM's Unsafe give away its headers and references.
class Layout {
public:
  explicit Layout(const Dump& dump);

  std::uint64_t value_size(ValueType type) const;
  std::uint64_t array_size(ValueType element, std::uint32_t length) const;
  std::uint64_t instance_size(const Dump::Class& klass, std::uint64_t field_bytes) const;
  /// Of the Class object, which holds the static fields after its own.
  std::uint64_t class_size(const Dump::Class& klass, std::uint64_t own_bytes) const;

private:
  std::optional<std::uint64_t> constant(const Dump::Class& klass, std::string_view name) const;

  const Dump& dump_;
  std::uint64_t reference_size_;
  std::uint64_t array_base_;
  std::uint64_t header_size_;
};

}  // namespace lab::heap
