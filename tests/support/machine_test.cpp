// Control groups and CPU sources, on made-up copies of /proc and /sys.
#include "support/machine.h"

#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>

#include "support/os_cpu.h"

using namespace support;

namespace {

struct FakeSystem {
  FakeSystem() { REQUIRE(mkdtemp(root.data())); }
  ~FakeSystem() { std::filesystem::remove_all(root); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text << '\n';
  }

  std::string root = std::filesystem::temp_directory_path() / "minivm-system-XXXXXX";
};

}  // namespace

TEST_CASE("cgroup v2 gives the tightest limits of a group and its ancestors") {
  const FakeSystem system;
  system.write("/proc/self/cgroup", "0::/pod/app");
  system.write("/proc/self/mountinfo", "30 25 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
  system.write("/sys/fs/cgroup/pod/memory.max", "536870912");
  system.write("/sys/fs/cgroup/pod/cpu.max", "max 100000");
  system.write("/sys/fs/cgroup/pod/app/memory.max", "max");
  system.write("/sys/fs/cgroup/pod/app/memory.current", "1048576");
  system.write("/sys/fs/cgroup/pod/app/cpu.max", "50000 100000");
  system.write("/sys/fs/cgroup/pod/app/cpu.stat", "usage_usec 2500000\nuser_usec 1\nthrottled_usec 500000");

  MachineMonitor monitor("cgroup", system.root);
  const MachineState& state = monitor.read(0s);
  CHECK(state.cpu_source == "cgroup");
  CHECK(state.cpu_capacity == 0.5);
  CHECK(state.cpu_busy.count() == Approx(2.5));
  CHECK(state.throttled.count() == Approx(0.5));
  CHECK(state.container_limit == 512_MiB);
  CHECK(state.container_usage == 1_MiB);
}

TEST_CASE("the neighbours under a common limit count, and file cache does not") {
  const FakeSystem system;
  const bool is_unified = GENERATE(true, false);
  system.write("/proc/self/cgroup", is_unified ? "0::/pod/app" : "4:memory:/pod/app");
  system.write("/proc/self/mountinfo",
               is_unified ? "1 0 0:1 / /cg rw - cgroup2 cgroup2 rw" : "1 0 0:1 / /cg rw - cgroup cgroup rw,memory");
  const std::string usage = is_unified ? "/memory.current" : "/memory.usage_in_bytes";
  const auto write = [&](const std::string& path, Bytes size) { system.write(path, std::to_string(size.count())); };
  write(is_unified ? "/cg/pod/memory.max" : "/cg/pod/memory.limit_in_bytes", 512_MiB);
  write("/cg/pod/app" + usage, 10_MiB);
  write("/cg/pod" + usage, 500_MiB);
  system.write("/cg/pod/memory.stat", std::string("active_file 7\n") + (is_unified ? "" : "inactive_file 7\ntotal_") +
                                          "inactive_file 104857600");

  MachineMonitor monitor("process", system.root);
  CHECK(monitor.read(0s).container_usage == 400_MiB);
  // With so little left, a reading does not last.
  write("/cg/pod" + usage, 510_MiB);
  CHECK(monitor.read(20ms).container_usage == 410_MiB);
}

TEST_CASE("cgroup v1 is read beside an empty v2, where the mount point is the group itself") {
  const FakeSystem system;
  system.write("/proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n0::/");
  system.write("/proc/self/mountinfo",
               "1 0 0:1 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
               "2 0 0:2 /docker/1 /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
               "3 0 0:3 /docker/1 /cg/memory rw - cgroup cgroup rw,memory\n"
               "4 0 0:4 / /cg/unified rw - cgroup2 cgroup2 rw");
  system.write("/cg/cpu/cpuacct.usage", "3000000000");
  system.write("/cg/cpu/cpu.cfs_period_us", "100000");
  const Container container(system.root);
  CHECK(container.cpu_usage()->count() == Approx(3));

  system.write("/cg/cpu/cpu.cfs_quota_us", "-1");
  system.write("/cg/memory/memory.limit_in_bytes", "9223372036854771712");
  CHECK_FALSE(container.cpu_quota().has_value());
  CHECK_FALSE(container.memory_limit().has_value());

  system.write("/cg/cpu/cpu.cfs_quota_us", "150000");
  system.write("/cg/memory/memory.limit_in_bytes", "1073741824");
  CHECK(container.cpu_quota() == 1.5);
  CHECK(container.memory_limit() == 1_GiB);

  system.write("/cg/memory/memory.stat", "cache 0\nhierarchical_memory_limit 536870912\n");
  CHECK(container.memory_limit() == 512_MiB);
}

TEST_CASE("a CPU source counts the allowed processors, and an absent one gives way to the next") {
  const FakeSystem system;
  CHECK(MachineMonitor("cgroup", system.root).cpu_source() == "process");

  const std::string allowed = "cpu" + std::to_string(allowed_processors().front());
  system.write("/proc/stat", "cpu  9 9 9 9 9\n" + allowed + " 1 2 3 150 50 6\ncpu99999 9 9 9 9 9");
  MachineMonitor fallback("schedstat", system.root);
  const MachineState& state = fallback.read(10s);
  CHECK(state.cpu_source == "system");
  CHECK(10 * state.cpu_capacity - state.cpu_busy.count() == Approx(2));

  system.write("/proc/schedstat", "version 15\n" + allowed + " 0 0 0 0 0 0 4000000000 7 8\ndomain0 3 1");
  CHECK(MachineMonitor("schedstat", system.root).read(10s).cpu_busy.count() == Approx(4));
}

TEST_CASE("a processor that one task keeps is busy, though its scheduler's count stands still") {
  ProcessorTime busy;
  ProcessorTime idle;
  for (int tick = 0; tick < 10; ++tick) {
    busy.update(tick * 11ms, 1s, 5s, 10ms);
    idle.update(tick * 11ms, 1s, 5s + tick * 10ms, 10ms);
  }
  CHECK(busy.update(110ms, 1s, 5s, 10ms).count() == Approx(1.11));
  CHECK(idle.update(105ms, 1s, 5.09s, 10ms).count() == Approx(1));
  CHECK(busy.update(120ms, 1.12s, 5s, 10ms).count() == Approx(1.12));  // the slice counts once
}

TEST_CASE("time that a thread waits for a processor is not idle") {
  const FakeSystem system;
  PreemptedTime preempted(system.root);
  system.write("/proc/self/task/7/schedstat", "500000000 500000000 9");
  system.write("/proc/self/task/8/schedstat", "1000 250000000 9");
  const Seconds before = preempted.update(1s);
  CHECK((preempted.update(1.02s) - before) / 20ms == Approx(0.75));

  std::filesystem::remove_all(system.root + "/proc/self/task/8");
  const Seconds later = preempted.update(2s);
  CHECK(preempted.update(2.02s).count() == later.count());
}
