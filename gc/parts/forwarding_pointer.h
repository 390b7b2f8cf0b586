/// Moving an object, and leaving its new address behind in place of its header.
///
/// The original has no shape afterwards: ask for its size first, and scan only the copy.
/// Threads: one, while the program is stopped.
#pragma once

#include <cstring>

#include "gc/object/shape.h"
#include "gc/object/span.h"

namespace gc {

/// A shape's address is even.
inline bool is_forwarded(Address object) { return (field_at<std::uint64_t>(object, 0) & 1) != 0; }
inline Address forwardee(Address object) { return Address{field_at<std::uint64_t>(object, 0) - 1}; }

[[noreturn]] void fail_to_move();

/// `to` has exactly the object's size. Returns the copy.
inline Address move_object(Address object, Span to) {
  if (!to) [[unlikely]]
    fail_to_move();
  std::memcpy(reinterpret_cast<void*>(to.start), reinterpret_cast<const void*>(object), to.size());
  field_at<std::uint64_t>(object, 0) = to.start + 1;
  return Address{to.start};
}

}  // namespace gc
