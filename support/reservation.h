/// Address space that is not yet memory. `ulimit -d` and strict overcommit, which clusters set, count every writable
/// mapping in full, but a reservation only as far as it has been opened.
#pragma once

#include <cstddef>
#include <optional>

#include "support/units.h"

namespace support {

/// Threads: one at a time may open it.
class Reservation {
public:
  enum class Use { data, code };

  /// Aligned for huge pages. start() is null if the system refuses.
  explicit Reservation(Bytes size, Use use = Use::data);
  ~Reservation();
  Reservation(const Reservation&) = delete;

  std::byte* start() const { return start_; }
  /// Makes at least the first `size` bytes usable for good; they read as zero. False if the system refuses.
  [[nodiscard]] bool open(Bytes size) { return open(0_B, size, opened_); }
  /// The same for a part from `offset` on, of which `opened` bytes are open so far.
  [[nodiscard]] bool open(Bytes offset, Bytes size, Bytes& opened) const;

private:
  Bytes size_;
  Use use_;
  std::byte* start_ = nullptr;
  Bytes opened_;
};

/// Untouched address space with the given PROT_ bits, or null.
void* map_aligned(Bytes size, Bytes alignment, int access);

/// Ends the process with a message.
[[noreturn]] void give_up_reserving(Bytes size);

/// Whether the system would now grant that much address space, with that much of it writable.
bool would_grant(Bytes reserved, Bytes writable);
/// The lower of `ulimit -v` and `ulimit -d`.
std::optional<Bytes> process_memory_limit();

}  // namespace support
