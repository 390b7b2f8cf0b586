/// The objects that a page draws, and the mirrors, found by their addresses as the collector moves them.
///
/// Threads: one at a time.
#pragma once

#include <map>
#include <optional>

#include "runtime/watch/drawing.h"

namespace runtime {

/// Counts from 1.
using ObjectId = int;
inline constexpr ObjectId kNoObject = 0;
inline constexpr ObjectId kFoldedObject = -1;

struct TrackedField : DrawnField {
  ObjectId target = kNoObject;
  std::uint64_t markings_at_store = 0;
};

struct Tracked {
  gc::Address address;
  std::size_t size;
  std::uint32_t class_word;
  bool is_mirror;
  /// A mirror has none until the program stores to one of its statics.
  ObjectId id = kNoObject;
  std::vector<TrackedField> fields;

  // Until the pause ends.
  gc::Address new_address = gc::Address::null;
  bool is_copied = false;

  // As the file has them.
  std::string values;
  std::optional<bool> is_old;

  gc::Address contents() const { return is_copied ? new_address : address; }
};

class TrackedObjects {
public:
  struct Place {
    Tracked* holder = nullptr;
    std::size_t offset = 0;

    /// Null if that part of the holder is not drawn.
    TrackedField* field() const;
  };

  Tracked& add(const Tracked& object);
  /// Gives the ids among them.
  std::vector<ObjectId> remove_if(support::FunctionRef<bool(const Tracked&)> is_gone);
  std::vector<ObjectId> remove_within(gc::Span span);

  /// By the address that it had when the pause began.
  Tracked* at(gc::Address address);
  /// Or by that of its copy.
  Tracked* find(gc::Address address);
  ObjectId id_of(gc::Address address);
  Place place_at(std::uintptr_t location);
  /// While objects slide, a location may be in one's old place and another's new one. What it holds tells which.
  Place place_holding(std::uintptr_t location, ObjectId target);

  void forward(Tracked& object, gc::Address to, bool is_copied);
  void end_pause();
  void relocate(Tracked& object, gc::Address to);

  /// Those that have an id, in its order.
  std::vector<Tracked*> named();

private:
  std::map<gc::Address, Tracked> by_address_;
  std::map<gc::Address, Tracked*> by_new_address_;
};

}  // namespace runtime
