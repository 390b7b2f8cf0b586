#include "vm/compilation/compiled_code.h"

#include <sys/mman.h>

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "support/fatal.h"

namespace vm {
namespace {

/// Address space only. It would take the compiler hours to fill.
constexpr std::size_t kCodeCapacity = std::size_t{1} << 30;

/// Most return addresses lead into the VM itself, and this rules them out without the lock.
/// Relaxed is enough: it is set before any code runs, and so before anyone can ask for it.
std::atomic<std::uintptr_t> code_start = 0;
std::size_t code_mapped = 0;  ///< under the pool's lock

std::shared_mutex placed_mutex;
auto& placed_by_end = *new std::map<std::uintptr_t, const CompiledCode*>;

void* map_code(std::size_t size) {
  if (code_mapped == 0) {
    void* memory = mmap(nullptr, kCodeCapacity, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) support::fatal("cannot map memory for compiled code; -Xint needs none");
    code_start.store(to_word(memory), std::memory_order_relaxed);
  }
  if (size > kCodeCapacity - code_mapped) support::fatal("the code cache is full");
  return from_word<void*>(code_start + std::exchange(code_mapped, code_mapped + size));
}

}  // namespace

support::BlockPool& code_cache() {
  static auto& pool = *new support::BlockPool(map_code);
  return pool;
}

void CompiledCode::place(std::span<std::byte> block, std::span<std::byte> instructions) {
  block_ = block;
  instructions_ = instructions;
  const std::unique_lock lock(placed_mutex);
  placed_by_end[start() + instructions_.size()] = this;
}

CompiledCode::~CompiledCode() {
  if (block_.empty()) return;
  const std::unique_lock lock(placed_mutex);
  placed_by_end.erase(start() + instructions_.size());
  code_cache().give_back(block_);
}

const CompiledCode* find_code(std::uintptr_t return_address) {
  const std::uintptr_t start = code_start.load(std::memory_order_relaxed);
  if (start == 0 || return_address - start > kCodeCapacity) return nullptr;
  const std::shared_lock lock(placed_mutex);
  const auto next = placed_by_end.lower_bound(return_address);
  return next != placed_by_end.end() && next->second->start() < return_address ? next->second : nullptr;
}

}  // namespace vm
