/// The heap's address space and its budget. Spaces *reserve* addresses once, and *claim* memory in them as they grow.
///
/// Invariant: no more than -Xmx is claimed, and no more is resident. Released memory stays resident for reuse until
/// another claim needs its share of the budget, or the director wants it back. So its contents are unknown.
/// Threads: any.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "gc/parts/side_table.h"
#include "support/function_ref.h"
#include "support/reservation.h"

namespace gc {

class Arena {
public:
  static constexpr std::size_t kPageSize = 4096;
  /// Spaces can reserve this many times -Xmx in all.
  static constexpr std::size_t kReservationFactor = 4;

  explicit Arena(std::size_t max_heap);

  std::size_t max_heap() const { return max_heap_; }
  Span range() const { return range_; }

  /// Addresses for one space. They cost nothing yet. Pre-touching leaves out a space that `is_sparse`. Without
  /// a name, the page map gives it a number.
  Span reserve(std::size_t size, bool is_sparse = false, std::string_view name = {});
  /// Both take whole pages. False if the heap would outgrow -Xmx, or the system refuses.
  [[nodiscard]] bool claim(Span span);
  void release(Span span);

  bool is_claimed(std::uintptr_t address) const {
    return range().contains(address) && states_[address] == claimed_page;
  }
  /// Each longest run, with the name of its space.
  void for_each_claimed(support::FunctionRef<void(Span, std::string_view)> visit) const;
  /// How much more could be claimed.
  std::size_t room() const;
  std::size_t resident() const;

  /// Spaces claim a little ahead, so a collection that copies within its reserve may still need this leeway.
  void allow_overdraft(bool is_allowed);
  /// Shares that much memory among the spaces, at their starts.
  void pretouch(std::size_t size);
  /// Gives up to that much released memory back to the system, and says how much.
  std::size_t uncommit(std::size_t size);

private:
  enum State : std::uint8_t { bare_page, cached_page, claimed_page };

  struct Region {
    Span span;
    bool is_sparse;
    std::string name;
    support::Bytes opened;  ///< only this much counts against the system's limits on memory
  };

  bool open(Span span);
  std::size_t shed(std::size_t size);

  const std::size_t max_heap_;
  support::Reservation addresses_;
  const Span range_;
  SideTable<State, kPageSize> states_;

  mutable std::mutex mutex_;
  Span unreserved_;
  std::vector<Region> regions_;
  std::size_t overdraft_ = 0;
  std::size_t claimed_ = 0;
  std::size_t cached_ = 0;
  std::uintptr_t cached_end_ = 0;  ///< no page from here up is cached
};

}  // namespace gc
