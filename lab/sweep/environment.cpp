// What a sweep records of where it ran.
#include <fmt/chrono.h>
#include <sys/utsname.h>

#include "lab/sweep/sources.h"
#include "support/files.h"
#include "support/os_cpu.h"
#include "support/os_memory.h"
#include "support/version.h"

namespace lab {
namespace {

std::string processor_model() {
  const std::string text = support::read_file("/proc/cpuinfo").value_or("");
  const std::size_t start = text.find(": ", text.find("model name"));
  return start == text.npos ? "unknown" : text.substr(start + 2, text.find('\n', start) - start - 2);
}

std::string version_of(const std::string& vm) {
  const auto [exit, output] = capture({.command = {vm, "-version"}, .time_limit = std::chrono::minutes(2)});
  const std::string text = output.substr(0, output.find_last_not_of('\n') + 1);
  if (!exit.failure.empty()) throw Error("{} -version: {}: {}", vm, exit.failure, text);
  return text;
}

/// minivm's build leaves it in a file of its own, and a JDK has it in `release`: SOURCE=".:git:1a2b3c". May be empty.
std::string commit_of(const std::string& vm) {
  constexpr std::string_view kLabel = "SOURCE=\".:git:";
  const fs::path home = home_of(vm);
  if (const auto own = support::read_file(home / "share/minivm/commit")) return own->substr(0, own->find('\n'));
  std::string text = support::read_file(home / "release").value_or("");
  if (text.find(kLabel) == text.npos) return "";
  text.erase(0, text.find(kLabel) + kLabel.size());
  return text.substr(0, text.find_first_of("\" \n"));
}

}  // namespace

void describe_vms(const Method& method, Json& record) {
  record["vms"] = record["commits"] = Json::object();
  record["roles"] = Json::object({{default_vm(), "minivm"}, {(stock_jdk() / "bin/java").string(), "hotspot"}});
  for (const Configuration& configuration : method.configurations) {
    const std::string vm = method.is_simulated ? own_executable().string() : configuration.vm;
    if (!method.is_simulated && !record["vms"].contains(vm)) record["vms"][vm] = version_of(vm);
    if (const std::string commit = commit_of(vm); !commit.empty()) record["commits"][vm] = commit;
  }
}

Json describe_environment(const Method& method) {
  utsname system{};
  uname(&system);
  Json record{{"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
              {"lab", support::vm_version()},
              {"host", system.nodename},
              {"system", fmt::format("{} {}", system.sysname, system.release)},
              {"processor", processor_model()},
              {"cores", support::processor_count()},
              {"memory_mb", support::physical_memory().count() >> 20}};
  describe_vms(method, record);
  return record;
}

}  // namespace lab
