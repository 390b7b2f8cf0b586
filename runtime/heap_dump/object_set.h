#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>
#include <vector>

#include "vm/core/object.h"

namespace runtime {

/// A bit for each object, in blocks that are made as they are needed. It is good until the next safepoint.
class ObjectSet {
public:
  /// False if it was there already.
  bool insert(const vm::Object* object) {
    const std::uintptr_t index = index_of(object);
    std::uint64_t& word = blocks_[index / kBlockBits][index % kBlockBits / 64];
    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    if (word & bit) return false;
    word |= bit;
    return true;
  }

  /// In the order of their addresses.
  template <class Visit>
  void for_each(Visit visit) const {
    std::vector<std::uintptr_t> numbers;
    for (const auto& [number, block] : blocks_) numbers.push_back(number);
    std::ranges::sort(numbers);
    for (const std::uintptr_t number : numbers) {
      std::uintptr_t first = number * kBlockBits;
      for (std::uint64_t word : blocks_.at(number)) {
        for (; word != 0; word &= word - 1)
          visit(vm::object_at(gc::Address{(first + std::countr_zero(word)) * gc::kObjectAlignment}));
        first += 64;
      }
    }
  }

private:
  static constexpr std::size_t kBlockBits = 1 << 15;
  static std::uintptr_t index_of(const vm::Object* object) {
    return std::uintptr_t(vm::address_of(object)) / gc::kObjectAlignment;
  }

  std::unordered_map<std::uintptr_t, std::array<std::uint64_t, kBlockBits / 64>> blocks_;
};

}  // namespace runtime
