#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "gc/parts/mapping.h"

namespace gc {

/// One bit for each word of the heap, kept outside it.
///
/// Threads: any may test and set. Relaxed is enough, because a bit guards no data: whoever needs all of them first
/// waits for a pause or for the workers. The ranges of for_each and clear have no concurrent writers.
class SideBitmap {
public:
  SideBitmap(std::uintptr_t heap_start, std::size_t heap_size) : heap_start_(heap_start), words_(heap_size / 64) {}

  bool test(std::uintptr_t address) const {
    return (word(address).load(std::memory_order_relaxed) & bit(address)) != 0;
  }

  void prefetch(std::uintptr_t address) const { __builtin_prefetch(&word(address)); }

  /// Returns whether this call was the one that set the bit.
  bool set(std::uintptr_t address) {
    const std::uint64_t mask = bit(address);
    return !test(address) && (word(address).fetch_or(mask, std::memory_order_relaxed) & mask) == 0;
  }

  /// Visits the addresses whose bits are set, in rising order. `start` is a page's.
  template <class Visit>
  void for_each(std::uintptr_t start, std::size_t size, Visit&& visit) const {
    for (std::uintptr_t base = start; base < start + size; base += kBytesPerWord)
      for_each_bit(base, word(base).load(std::memory_order_relaxed), visit);
  }

  /// Writes only where bits are set, so that untouched parts of the table stay without memory.
  void clear(std::uintptr_t start, std::size_t size) {
    for (std::uintptr_t base = start; base < start + size; base += kBytesPerWord) {
      if (word(base).load(std::memory_order_relaxed) != 0) word(base).store(0, std::memory_order_relaxed);
    }
  }

  /// for_each and clear at once, for whole pages in which few bits are set.
  template <class Visit>
  void take(std::uintptr_t start, std::size_t size, Visit&& visit) {
    constexpr std::size_t kLine = 8 * kBytesPerWord;
    for (std::uintptr_t line = start; line < start + size; line += kLine) {
      const std::atomic<std::uint64_t>* words = &word(line);
      std::uint64_t any = 0;
#pragma unroll
      for (int i = 0; i < 8; ++i) any |= words[i].load(std::memory_order_relaxed);
      if (any == 0) continue;
      for_each(line, kLine, visit);
      clear(line, kLine);
    }
  }

  // These two may race with each other, and are sequentially consistent.
  void set_in_order(std::uintptr_t address) { word(address).fetch_or(bit(address)); }
  /// As for_each, but it clears the bits.
  template <class Visit>
  void take_in_order(std::uintptr_t start, std::size_t size, Visit&& visit) {
    for (std::uintptr_t base = start; base < start + size; base += kBytesPerWord) {
      if (word(base).load() != 0) for_each_bit(base, word(base).exchange(0), visit);
    }
  }

  void unset(std::uintptr_t address) { word(address).fetch_and(~bit(address), std::memory_order_relaxed); }

  /// Gives the system the memory behind a range of whole pages, in which no bit is set.
  void release(std::uintptr_t start, std::size_t size) {
    support::discard_memory(&word(start), support::Bytes{size / 64});
  }

private:
  static constexpr std::size_t kBytesPerWord = std::size_t{64} * 8;

  template <class Visit>
  static void for_each_bit(std::uintptr_t base, std::uint64_t bits, Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(base + std::size_t(std::countr_zero(bits)) * 8);
  }

  std::atomic<std::uint64_t>& word(std::uintptr_t address) const {
    return words_.as<std::atomic<std::uint64_t>>()[(address - heap_start_) / kBytesPerWord];
  }
  static std::uint64_t bit(std::uintptr_t address) { return std::uint64_t{1} << (address / 8 % 64); }

  std::uintptr_t heap_start_;
  Mapping words_;
};

}  // namespace gc
