#include "vm/execution/code_cache.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <new>
#include <utility>

#include "support/flag.h"
#include "support/log.h"
#include "support/os_memory.h"
#include "support/reservation.h"
#include "vm/core/entry.h"

namespace vm {
namespace {

/// Address space only. It would take the compiler hours to fill.
constexpr std::size_t kCodeCapacity = std::size_t{1} << 30;
constexpr std::size_t kSmallPagedCode = std::size_t{1} << 19;

support::Flag<support::Bytes> code_cache_size{
    "ReservedCodeCacheSize", support::Bytes{kCodeCapacity},
    "Compile no more while machine code takes this much memory, or 1g if that is less"};

const support::Log code_cache_log{"jit"};

/// Relaxed is enough: it is set before any code runs, and so before anyone can ask for it.
std::atomic<std::uintptr_t> code_start = 0;
std::size_t code_mapped = 0;  ///< under the pool's lock

[[noreturn]] void refuse_code(std::string_view reason) {
  static bool has_warned = false;  // under the pool's lock
  if (!std::exchange(has_warned, true)) code_cache_log.warning("Some methods will not be compiled, because {}", reason);
  throw std::bad_alloc();
}

void* map_code(std::size_t size) {
  constexpr std::string_view kRefused = "the system refuses memory for code. Is a ulimit too low?";
  static auto& space = *new support::Reservation(support::Bytes{kCodeCapacity}, support::Reservation::Use::code);
  if (code_start.load(std::memory_order_relaxed) == 0) {
    std::byte* memory = space.start();
    if (!memory) refuse_code(kRefused);
    // Huge pages spare the TLB, but a short program should not pay for one.
    support::prefer_huge_pages(memory + kSmallPagedCode, support::Bytes{kCodeCapacity - kSmallPagedCode});
    code_start.store(to_word(memory), std::memory_order_relaxed);
  }
  if (code_mapped + size > std::min<std::size_t>(code_cache_size->count(), kCodeCapacity))
    refuse_code("the code cache is full: see -XX:ReservedCodeCacheSize");
  if (!space.open(support::Bytes{code_mapped + size})) refuse_code(kRefused);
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
