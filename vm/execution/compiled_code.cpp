#include "vm/execution/compiled_code.h"

#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "vm/execution/code_cache.h"

namespace vm {
namespace {

std::shared_mutex placed_mutex;
auto& placed_by_end = *new std::map<std::uintptr_t, const CompiledCode*>;

}  // namespace

void CompiledCode::place(std::span<std::byte> block, std::span<std::byte> instructions) {
  block_ = block;
  instructions_ = instructions;
  const std::unique_lock lock(placed_mutex);
  placed_by_end[start() + instructions_.size()] = this;
}

void CompiledCode::set_name(std::string name) {
  name_ = std::move(name);
  name_for_perf(instructions_, [&] { return name_; });
}

CompiledCode::~CompiledCode() {
  if (block_.empty()) return;
  const std::unique_lock lock(placed_mutex);
  placed_by_end.erase(start() + instructions_.size());
  code_cache().give_back(block_);
}

const CompiledCode* find_code(std::uintptr_t return_address) {
  if (!is_in_code_cache(return_address)) return nullptr;
  const std::shared_lock lock(placed_mutex);
  const auto next = placed_by_end.lower_bound(return_address);
  return next != placed_by_end.end() && next->second->start() < return_address ? next->second : nullptr;
}

}  // namespace vm
