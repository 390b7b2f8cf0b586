#include "support/block_pool.h"

#include <algorithm>
#include <bit>

namespace support {
namespace {

constexpr std::size_t kMappingSize = std::size_t{1} << 20;

std::size_t size_class_of(std::size_t size) {
  const std::size_t step = std::max(BlockPool::kAlignment, std::bit_floor(size) / 8);
  return (size + step - 1) / step * step;
}

}  // namespace

std::span<std::byte> BlockPool::take(std::size_t size) {
  size = size_class_of(size);
  const std::lock_guard lock(mutex_);
  if (std::vector<std::byte*>& free = free_by_size_[size]; !free.empty()) {
    std::byte* block = free.back();
    free.pop_back();
    in_use_ += size;
    return {block, size};
  }
  if (size > fresh_.size()) {
    const std::size_t wanted = std::max(size, kMappingSize);
    fresh_ = {static_cast<std::byte*>(map_(wanted)), wanted};
  }
  const std::span<std::byte> block = fresh_.first(size);
  fresh_ = fresh_.subspan(size);
  in_use_ += size;
  return block;
}

void BlockPool::give_back(std::span<std::byte> block) {
  const std::lock_guard lock(mutex_);
  const std::size_t size = size_class_of(block.size());
  free_by_size_[size].push_back(block.data());
  in_use_ -= size;
}

std::size_t BlockPool::in_use() {
  const std::lock_guard lock(mutex_);
  return in_use_;
}

}  // namespace support
