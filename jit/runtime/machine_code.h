/// All that is kept of a compilation besides its instructions.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "jit/runtime/deoptimization.h"
#include "vm/execution/compiled_code.h"

namespace jit {

/// Threads: the compiler fills it in before it is placed. Immutable afterwards.
class MachineCode final : public vm::CompiledCode {
public:
  using CompiledCode::CompiledCode;

  /// Names an activation together with those that it was inlined into. It is the ID of a statepoint there.
  using Site = std::uint32_t;
  static constexpr Site kNoSite = 0;

  Site add_site(vm::Activation activation, Site caller);
  const DeoptExit& add_exit(DeoptExit exit) { return exits_.emplace_back(std::move(exit)); }

  /// Quick code leaves an exit's arguments where they are. The place of each is the number of a register, or a negative
  /// offset from the frame pointer. Gives the number by which the code names this use of the exit.
  std::uint32_t add_placed_exit(const DeoptExit& exit, std::span<const std::int32_t> places);
  std::pair<const DeoptExit&, std::span<const std::int32_t>> placed_exit(std::uint32_t number) const;

  /// Two places in a frame, as offsets from its frame pointer. They are the same unless `derived` points into or
  /// beyond the object.
  struct Root {
    std::int32_t base;
    std::int32_t derived;

    auto operator<=>(const Root&) const = default;
  };
  void add_safepoint(std::uint32_t return_offset, Site site, std::vector<Root> roots);

  bool for_each_activation(const vm::CompiledFrame& frame,
                           support::FunctionRef<bool(vm::Activation)> visit) const override;
  void visit_roots(const vm::CompiledFrame& frame, support::FunctionRef<void(gc::Address&)> visit) const override;

private:
  struct SiteRecord {
    vm::Activation activation;
    Site caller;
  };

  struct Safepoint {
    std::uint32_t return_offset;
    Site site;
    std::uint32_t first_root;  ///< its roots are sorted
    std::uint32_t root_count;
  };

  const Safepoint& safepoint_of(const vm::CompiledFrame& frame) const;

  std::vector<SiteRecord> sites_ = std::vector<SiteRecord>(1);
  std::vector<Safepoint> safepoints_;  ///< sorted by offset
  std::vector<Root> roots_;
  std::deque<DeoptExit> exits_;                                         ///< the code holds their addresses
  std::vector<std::pair<const DeoptExit*, std::size_t>> placed_exits_;  ///< each with the first of its places
  std::vector<std::int32_t> places_;
};

}  // namespace jit
