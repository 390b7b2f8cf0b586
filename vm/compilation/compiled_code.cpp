#include "vm/compilation/compiled_code.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "support/fatal.h"
#include "support/flag.h"

namespace vm {
namespace {

/// Address space only. It would take the compiler hours to fill.
constexpr std::size_t kCodeCapacity = std::size_t{1} << 30;
constexpr std::size_t kSmallPagedCode = std::size_t{1} << 19;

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
    if (memory == MAP_FAILED)
      support::give_up("cannot reserve memory for compiled code. Try -Xint, or a higher ulimit");
    // Huge pages spare the TLB, but a short program should not pay for one.
    madvise(static_cast<std::byte*>(memory) + kSmallPagedCode, kCodeCapacity - kSmallPagedCode, MADV_HUGEPAGE);
    code_start.store(to_word(memory), std::memory_order_relaxed);
  }
  if (size > kCodeCapacity - code_mapped) support::fatal("the code cache is full");
  return from_word<void*>(code_start + std::exchange(code_mapped, code_mapped + size));
}

support::Flag<bool> writes_perf_map{"DumpPerfMapAtExit", false,
                                    "Name compiled code for perf in /tmp/perf-PID.map, as soon as it is compiled"};

int open_perf_map() {
  const std::string path = fmt::format("/tmp/perf-{}.map", getpid());
  // The name is easy to guess, so whatever is there, such as another user's link, is not written through.
  unlink(path.c_str());
  const int map = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0644);
  if (map < 0) std::perror(("minivm: cannot write " + path).c_str());
  return map;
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

void CompiledCode::set_name(std::string name) {
  name_ = std::move(name);
  name_for_perf(instructions_, [&] { return name_; });
}

void name_for_perf(std::span<const std::byte> instructions, support::FunctionRef<std::string()> name) {
  if (!*writes_perf_map) return;
  static const int map = open_perf_map();
  const std::string line = fmt::format("{:#x} {:#x} {}\n", to_word(instructions.data()), instructions.size(), name());
  std::ignore = write(map, line.data(), line.size());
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
