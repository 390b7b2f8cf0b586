#include "vm/execution/compiled_code.h"

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "vm/execution/code_cache.h"

namespace vm {
namespace {

std::shared_mutex placed_mutex;
auto& placed_by_end = *new std::map<std::uintptr_t, const CompiledCode*>;
/// Changes with that map. A thread that has a frame of some code has seen the change that placed it.
std::atomic<std::uint64_t> placed_version = 0;

/// Walks meet the same few calls again and again, and even a shared lock would make their threads contend.
struct RecentCall {
  std::uintptr_t return_address;
  std::uint64_t version;
  const CompiledCode* code;
};
thread_local std::array<RecentCall, 64> recent_calls;

}  // namespace

void CompiledCode::place(std::span<std::byte> block, std::span<std::byte> instructions) {
  block_ = block;
  instructions_ = instructions;
  const std::unique_lock lock(placed_mutex);
  placed_by_end[start() + instructions_.size()] = this;
  ++placed_version;
}

void CompiledCode::set_name(std::string name) {
  name_ = std::move(name);
  name_for_perf(instructions_, [&] { return name_; });
}

CompiledCode::~CompiledCode() {
  if (block_.empty()) return;
  const std::unique_lock lock(placed_mutex);
  placed_by_end.erase(start() + instructions_.size());
  ++placed_version;
  code_cache().give_back(block_);
}

const CompiledCode* find_code(std::uintptr_t return_address) {
  if (!is_in_code_cache(return_address)) return nullptr;
  RecentCall& recent = recent_calls[(return_address ^ return_address >> 6) % recent_calls.size()];
  if (recent.return_address == return_address && recent.version == placed_version) return recent.code;
  const std::shared_lock lock(placed_mutex);
  const auto next = placed_by_end.lower_bound(return_address);
  const bool is_found = next != placed_by_end.end() && next->second->start() < return_address;
  recent = {return_address, placed_version, is_found ? next->second : nullptr};
  return recent.code;
}

}  // namespace vm
