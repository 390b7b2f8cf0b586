/// The mock VM's few classes.
#pragma once

#include "gc/barriers/barriers.h"
#include "gc/object/slots.h"
#include "tests/gc/mock_vm.h"

namespace gc::test {

// A node: an identity, three strong fields and a `@weak` one.
inline constexpr std::uint32_t kId = 8;
inline constexpr std::uint32_t kLeft = 16;
inline constexpr std::uint32_t kRight = 24;
inline constexpr std::uint32_t kExtra = 32;
inline constexpr std::uint32_t kWeak = 40;

// A Reference, which also has an identity.
inline constexpr std::uint32_t kReferent = 16;
inline constexpr std::uint32_t kQueue = 24;
inline constexpr std::uint32_t kNext = 32;
inline constexpr std::uint32_t kDiscovered = 40;
inline constexpr std::uint32_t kTimestamp = 48;

inline constexpr std::uint32_t kFirstElement = 16;

struct Shapes {
  Shape node;
  Shape bytes;
  Shape array;
  /// Has the layout of a node, except that the node's shape stands in place of its identity.
  Shape mirror;
  Shape soft;
  Shape weak;
  Shape final;
  Shape phantom;
};

/// They lie below 2 GiB, as headers need.
const Shapes& shapes();

inline std::int64_t& id_of(Address object) { return field_at<std::int64_t>(object, kId); }
inline Slot& element(Address array, std::size_t index) { return slot_at(array, kFirstElement + index * sizeof(Slot)); }
inline Address get(Thread& thread, Address object, std::uint32_t field) { return load(thread, slot_at(object, field)); }
inline void put(Thread& thread, Address object, std::uint32_t field, Address value) {
  store(thread, slot_at(object, field), value);
}

/// These allocate, so their arguments are handles. Null if the heap is exhausted.
Address new_node(Thread& thread, std::int64_t id);
Address prepend_node(Thread& thread, Address& list, std::int64_t id);
Address new_filled_bytes(Thread& thread, std::uint32_t length, std::uint8_t fill);
bool is_filled_with(Address bytes, std::uint8_t fill);

/// What java.lang.ref would set up.
class ReferenceLibrary {
public:
  explicit ReferenceLibrary(Thread& thread);

  Address make(Thread& thread, const Shape& shape, const Address& referent, bool has_queue, std::int64_t id = 0) const;
  /// Puts a reference on its queue, where it is polled at once. False if it has no queue, or has been there.
  bool deliver(Thread& thread, Address reference) const;
  bool has_queue(Thread& thread, Address reference) const;
  /// Takes the pending list apart, as the reference handler would. Gives the sorted identities of those it delivered.
  std::vector<std::int64_t> run_handler(Thread& thread) const;

private:
  Slot* null_queue_;
  Slot* queue_;
};

}  // namespace gc::test
