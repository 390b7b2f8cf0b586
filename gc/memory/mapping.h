#pragma once

#include <cstddef>
#include <cstdint>

#include "support/fatal.h"
#include "support/os_memory.h"

namespace gc {

/// Address space that reads as zero, and costs memory only where it has been written.
class Mapping {
public:
  explicit Mapping(std::size_t size, support::Bytes alignment = support::kOsPageSize)
      : size_(support::Bytes{size}.rounded_up(support::kOsPageSize)),
        start_(support::map_zeroed_memory(size_, alignment)) {
    if (!start_)
      support::give_up(fmt::format("cannot reserve {:.0f} MiB of address space. Try a smaller -Xmx, or a higher ulimit",
                                   size_.in_mib()));
  }
  ~Mapping() { support::release_memory(start_, size_); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  template <class T>
  T* as() const {
    return static_cast<T*>(start_);
  }
  std::uintptr_t start() const { return reinterpret_cast<std::uintptr_t>(start_); }

private:
  support::Bytes size_;
  void* start_;
};

}  // namespace gc
