#include "jit/runtime/machine_code.h"

#include <algorithm>

#include "support/fatal.h"

namespace jit {

MachineCode::Site MachineCode::add_site(vm::Activation activation, Site caller) {
  sites_.push_back({activation, caller});
  return static_cast<Site>(sites_.size() - 1);
}

std::uint32_t MachineCode::add_placed_exit(const DeoptExit& exit, std::span<const std::int32_t> places) {
  placed_exits_.emplace_back(&exit, places_.size());
  places_.insert(places_.end(), places.begin(), places.end());
  return static_cast<std::uint32_t>(placed_exits_.size() - 1);
}

std::pair<const DeoptExit&, std::span<const std::int32_t>> MachineCode::placed_exit(std::uint32_t number) const {
  const auto [exit, first] = placed_exits_[number];
  return {*exit, std::span(places_).subspan(first, exit->argument_is_reference.size())};
}

void MachineCode::add_safepoint(std::uint32_t return_offset, Site site, std::vector<Root> roots) {
  std::ranges::sort(roots);
  roots.erase(std::ranges::unique(roots).begin(), roots.end());
  safepoints_.insert(
      std::ranges::upper_bound(safepoints_, return_offset, {}, &Safepoint::return_offset),
      {return_offset, site, static_cast<std::uint32_t>(roots_.size()), static_cast<std::uint32_t>(roots.size())});
  roots_.insert(roots_.end(), roots.begin(), roots.end());
}

const MachineCode::Safepoint& MachineCode::safepoint_of(const vm::CompiledFrame& frame) const {
  const std::uintptr_t offset = frame.return_address - start();
  const auto found = std::ranges::lower_bound(safepoints_, offset, {}, &Safepoint::return_offset);
  support::check(found != safepoints_.end() && found->return_offset == offset, "a compiled frame is at no safepoint");
  return *found;
}

bool MachineCode::for_each_activation(const vm::CompiledFrame& frame,
                                      support::FunctionRef<bool(vm::Activation)> visit) const {
  for (Site site = safepoint_of(frame).site; site != kNoSite; site = sites_[site].caller)
    if (!visit(sites_[site].activation)) return false;
  return true;
}

void MachineCode::visit_roots(const vm::CompiledFrame& frame, support::FunctionRef<void(gc::Address&)> visit) const {
  const auto word_at = [&](std::int32_t offset) -> std::uintptr_t& {
    return *reinterpret_cast<std::uintptr_t*>(frame.frame_pointer + offset);
  };
  const Safepoint& safepoint = safepoint_of(frame);
  const auto roots = std::span(roots_).subspan(safepoint.first_root, safepoint.root_count);
  for (auto root = roots.begin(); root != roots.end();) {
    const std::int32_t base = root->base;
    const std::uintptr_t before = word_at(base);
    if (before != 0) visit(reinterpret_cast<gc::Address&>(word_at(base)));
    for (; root != roots.end() && root->base == base; ++root)
      if (root->derived != base) word_at(root->derived) += word_at(base) - before;
  }
}

}  // namespace jit
