#pragma once

#include <cstddef>
#include <cstdint>

#include "gc/object/span.h"
#include "support/os_memory.h"

namespace gc {

/// Address space that reads as zero, and costs memory only where it has been written.
class Mapping {
public:
  /// Ends the process with a message if the system refuses.
  explicit Mapping(std::size_t size, support::Bytes alignment = support::kOsPageSize);
  ~Mapping() { support::release_memory(start_, size_); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }
  std::uintptr_t start() const { return reinterpret_cast<std::uintptr_t>(start_); }
  Span span() const { return {start(), start() + size_.count()}; }

private:
  support::Bytes size_;
  void* start_;
};

}  // namespace gc
