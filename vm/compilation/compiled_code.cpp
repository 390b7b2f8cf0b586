#include "vm/compilation/compiled_code.h"

#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>

namespace vm {
namespace {

struct Range {
  std::uintptr_t start;
  const CompiledCode* code;
};

std::shared_mutex mutex;
std::map<std::uintptr_t, Range> ranges_by_end;

/// Most return addresses lead into the VM itself, and these bounds rule them out without the lock.
/// Relaxed is enough: code is registered before it runs, and so before anyone can ask for it.
std::atomic<std::uintptr_t> lowest = UINTPTR_MAX;
std::atomic<std::uintptr_t> highest = 0;

}  // namespace

void register_code(const CompiledCode& code, std::uintptr_t start, std::uintptr_t end) {
  const std::unique_lock lock(mutex);
  ranges_by_end[end] = {start, &code};
  lowest.store(ranges_by_end.begin()->second.start, std::memory_order_relaxed);
  highest.store(ranges_by_end.rbegin()->first, std::memory_order_relaxed);
}

const CompiledCode* find_code(std::uintptr_t return_address) {
  if (return_address < lowest.load(std::memory_order_relaxed) ||
      return_address > highest.load(std::memory_order_relaxed))
    return nullptr;
  const std::shared_lock lock(mutex);
  const auto range = ranges_by_end.lower_bound(return_address);
  return range != ranges_by_end.end() && range->second.start < return_address ? range->second.code : nullptr;
}

}  // namespace vm
