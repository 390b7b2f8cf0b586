#include "vm/compilation/code_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <utility>

#include "support/fatal.h"
#include "support/flag.h"
#include "support/os_memory.h"
#include "vm/execution/entry.h"

namespace vm {
namespace {

/// Address space only. It would take the compiler hours to fill.
constexpr std::size_t kCodeCapacity = std::size_t{1} << 30;
constexpr std::size_t kSmallPagedCode = std::size_t{1} << 19;

/// Relaxed is enough: it is set before any code runs, and so before anyone can ask for it.
std::atomic<std::uintptr_t> code_start = 0;
std::size_t code_mapped = 0;  ///< under the pool's lock

void* map_code(std::size_t size) {
  if (code_mapped == 0) {
    void* memory = mmap(nullptr, kCodeCapacity, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
      support::give_up("cannot reserve memory for compiled code. Try -Xint, or a higher ulimit");
    // Huge pages spare the TLB, but a short program should not pay for one.
    support::prefer_huge_pages(static_cast<std::byte*>(memory) + kSmallPagedCode,
                               support::Bytes{kCodeCapacity - kSmallPagedCode});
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

bool is_in_code_cache(std::uintptr_t address) {
  const std::uintptr_t start = code_start.load(std::memory_order_relaxed);
  return start != 0 && address - start <= kCodeCapacity;
}

void name_for_perf(std::span<const std::byte> instructions, support::FunctionRef<std::string()> name) {
  if (!*writes_perf_map) return;
  static const int map = open_perf_map();
  const std::string line = fmt::format("{:#x} {:#x} {}\n", to_word(instructions.data()), instructions.size(), name());
  std::ignore = write(map, line.data(), line.size());
}

}  // namespace vm
