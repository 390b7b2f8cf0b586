/// What a mark stack holds. Objects are aligned to 8 bytes, which leaves three bits for tags.
///
///   [ address                                          ][ 000 ]   a marked object
///   [ address                                          ][ 010 ]   an object that has only its finalizable mark
///   [ a page's start                                   ][ 100 ]   the duty to take that page's postponed objects
///   [ its first slot's address : 48 ][ length : 15         ][ 1 ]   a slice of a long array
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gc/object/address.h"

namespace gc::concurrent {

using MarkEntry = std::uint64_t;
/// Private to one thread.
using MarkStack = std::vector<MarkEntry>;

inline constexpr MarkEntry kSliceTag = 1;
inline constexpr MarkEntry kFinalizableTag = 2;
inline constexpr MarkEntry kDutyTag = 4;

constexpr MarkEntry finalizable_entry(Address object) { return MarkEntry(object) | kFinalizableTag; }

inline MarkEntry slice_entry(std::span<Slot> slice) {
  return reinterpret_cast<MarkEntry>(slice.data()) << 16 | slice.size() << 1 | kSliceTag;
}
/// Ask this first: a slice's length overlaps the other tags.
constexpr bool is_slice(MarkEntry entry) { return (entry & kSliceTag) != 0; }
inline std::span<Slot> slice_in(MarkEntry entry) {
  return {reinterpret_cast<Slot*>(entry >> 16), (entry & 0xffff) >> 1};
}

}  // namespace gc::concurrent
