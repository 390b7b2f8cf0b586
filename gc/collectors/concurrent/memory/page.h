/// A page is the unit that the collector allocates, ages and frees.
///
/// A small page is 2 MiB of objects. A large page holds one object, which never moves; it spans as many 2 MiB granules
/// of address space as it needs, but only the object's own memory. Every granule has a Page record, and the first
/// one speaks for the page.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "gc/director/generation.h"
#include "gc/object/span.h"

namespace gc::concurrent {

inline constexpr unsigned kPageShift = 21;
inline constexpr std::size_t kPageSize = std::size_t{1} << kPageShift;
/// An eighth of a page, which bounds the waste at a page's end.
inline constexpr std::size_t kSmallObjectLimit = kPageSize / 8;

using director::Generation;
using director::PerGeneration;

/// How many young cycles a page's objects have survived.
using Age = std::uint8_t;
inline constexpr Age kEdenAge = 0;
inline constexpr Age kOldAge = 15;

/// What a page is. One atomic word, so that barriers see a promotion whole.
struct alignas(8) Label {
  /// The number of young marks that had started when the page joined its generation. Marks that started earlier
  /// count all of its objects as live.
  std::uint32_t birth;
  Generation generation : 8;
  Age age;
};

class Forwarding;

/// Lives in zero-filled memory, so all zeros must mean a free granule.
struct Page {
  /// Acquire pairs with the release in PageTable::relabel, which publishes the other fields.
  Label label() const { return current_label.load(std::memory_order_acquire); }
  bool is_old() const { return label().generation == Generation::old; }
  bool is_young() const { return label().generation == Generation::young; }

  std::size_t room() const { return kPageSize - top.load(std::memory_order_relaxed); }

  /// Hands out between `least` and `most` bytes of a small page, or nothing.
  Span take(std::size_t least, std::size_t most) {
    std::size_t taken = top.load(std::memory_order_relaxed);
    while (kPageSize - taken >= least) {
      const std::size_t end = std::min(kPageSize, taken + most);
      if (top.compare_exchange_weak(taken, end, std::memory_order_acquire)) return {start + taken, start + end};
    }
    return {};
  }

  /// Takes back the end of a run, unless another was handed out after it. Release pairs with the acquire in take():
  /// the giver may have written there.
  void give_back(Span run) {
    std::size_t end = run.end - start;
    top.compare_exchange_strong(end, run.start - start, std::memory_order_release, std::memory_order_relaxed);
  }

  std::atomic<Label> current_label;
  /// Where the objects that each generation last moved from this address went. Outlives the page.
  PerGeneration<std::atomic<Forwarding*>> forwarding;
  /// For each of the remembered set's two bitmaps, whether this granule may have bits in it.
  std::array<std::atomic<bool>, 2> has_remembered;

  bool is_large;
  std::uintptr_t start;
  /// Zero in all but the first granule of a large page.
  std::size_t size;
  std::atomic<std::size_t> top;

  /// Summed by the marking of the page's generation. Zero whenever the page has no mark bits.
  std::atomic<std::size_t> live_bytes;
  std::atomic<std::uint32_t> live_objects;
  std::atomic<bool> has_finalizable;
  std::atomic<bool> has_postponed;

  /// The PageAllocator's: how much of the granule may be backed by memory, and how much of that needs zeroing.
  std::uint32_t resident;
  std::uint32_t dirty;
};

}  // namespace gc::concurrent
