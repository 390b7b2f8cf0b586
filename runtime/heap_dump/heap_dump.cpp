#include "runtime/heap_dump/heap_dump.h"

#include <filesystem>
#include <mutex>
#include <shared_mutex>
#include <system_error>

#include "runtime/heap_dump/hprof_writer.h"
#include "support/flag.h"
#include "support/os_cpu.h"
#include "support/process_id.h"
#include "vm/execution/out_of_memory.h"
#include "vm/vm.h"

namespace runtime {
namespace {

support::Flag<bool> dumps_on_error{"HeapDumpOnOutOfMemoryError", false, "Write a heap dump when memory first runs out"};
support::Flag<std::string> dump_path{
    "HeapDumpPath", "", "The file or folder for that dump, instead of java_pid%p.hprof; %p is the process id"};

/// Shared by the dumps that are being written.
std::shared_mutex dumping;

void dump_for_lack_of_memory(vm::Thread& thread, std::string_view message) {
  std::filesystem::path path = support::with_process_id(*dump_path);
  if (std::error_code missing; path.empty() || is_directory(path, missing))
    path /= support::with_process_id("java_pid%p.hprof");
  vm::announce(fmt::format("java.lang.OutOfMemoryError: {}\nDumping heap to {} ...", message, path.string()));
  try {
    vm::announce(dump_heap(thread, path, Collect::no));
  } catch (const std::system_error& error) {
    vm::announce(error.what());
  }
}

const support::FlagCheck enables_dump{[](support::Problems& /*problems*/) {
  vm::before_out_of_memory = *dumps_on_error ? dump_for_lack_of_memory : nullptr;
}};

}  // namespace

std::string dump_heap(vm::Thread& thread, const std::string& path, Collect collect) {
  const support::Seconds start = support::uptime();
  const std::shared_lock lock(dumping);
  HprofFile file(path);
  if (collect == Collect::first) vm::heap().collect_for_tool(thread);
  HeapSnapshot::take(thread, [&](const HeapSnapshot& snapshot) { write_hprof(snapshot, file); });
  const std::uint64_t size = file.close();
  return fmt::format("Heap dump file created [{} bytes in {:.3f} secs]", size, (support::uptime() - start).count());
}

void wait_for_heap_dumps() { const std::lock_guard lock(dumping); }

}  // namespace runtime
