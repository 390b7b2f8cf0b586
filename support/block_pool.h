#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace support {

/// Memory that malloc cannot give, because it must be executable or lie at a low address. Sizes are rounded up by at
/// most an eighth, and a freed block serves the next request of its size.
///
/// Threads: any.
class BlockPool {
public:
  static constexpr std::size_t kAlignment = 64;

  /// `map` gives fresh page-aligned memory, or throws, and then take() does.
  explicit BlockPool(void* (*map)(std::size_t size)) : map_(map) {}

  /// At least `size` bytes, with whatever they held before.
  std::span<std::byte> take(std::size_t size);
  /// A whole block, as take() gave it.
  void give_back(std::span<std::byte> block);
  /// The bytes in blocks that have been taken and not given back.
  std::size_t in_use();

private:
  void* (*const map_)(std::size_t size);

  std::mutex mutex_;
  std::size_t in_use_ = 0;
  std::span<std::byte> fresh_;
  std::map<std::size_t, std::vector<std::byte*>> free_by_size_;
};

}  // namespace support
