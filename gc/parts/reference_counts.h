/// The kinds of weak slot, and what a cycle did with each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gc/director/readings.h"
#include "gc/object/shape.h"

namespace gc {

enum class ReferenceKind : std::uint8_t { soft, weak, final, phantom, weak_field };
inline constexpr std::array<std::string_view, 5> kReferenceKindNames{"Soft", "Weak", "Final", "Phantom", "Field"};

inline ReferenceKind kind_of(const Shape& reference) {
  return ReferenceKind(std::uint8_t(reference.kind) - std::uint8_t(ShapeKind::soft_reference));
}

/// What one cycle did with weak slots.
struct ReferenceCounts {
  struct OfKind {
    std::size_t discovered = 0;
    std::size_t cleared = 0;
    std::size_t enqueued = 0;  ///< handed to the Reference Handler thread, whether or not it has a queue
  };

  OfKind& operator[](ReferenceKind kind) { return by_kind[std::size_t(kind)]; }
  const OfKind& operator[](ReferenceKind kind) const { return by_kind[std::size_t(kind)]; }

  void operator+=(const ReferenceCounts& other) {
    for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
      by_kind[kind].discovered += other.by_kind[kind].discovered;
      by_kind[kind].cleared += other.by_kind[kind].cleared;
      by_kind[kind].enqueued += other.by_kind[kind].enqueued;
    }
  }

  /// To the log, and into the cycle's result. `native_bytes` is what its lists took outside the heap.
  void report(std::string_view log_prefix, std::size_t native_bytes, director::CycleResult& result) const;

  std::array<OfKind, kReferenceKindNames.size()> by_kind{};
};

}  // namespace gc
