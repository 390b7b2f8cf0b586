// What a sweep records of where it ran.
#include <fmt/chrono.h>
#include <sys/utsname.h>

#include "lab/sweep/plan.h"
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
  const auto [exit, output] = capture({vm, "-version"}, std::chrono::minutes(2));
  const std::string text = output.substr(0, output.find_last_not_of('\n') + 1);
  if (!exit.failure.empty()) throw Error("{} -version: {}: {}", vm, exit.failure, text);
  return text;
}

}  // namespace

Json describe_environment(const Method& method) {
  utsname system{};
  uname(&system);
  Json record{{"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
              {"lab", support::vm_version()},
              {"host", system.nodename},
              {"system", fmt::format("{} {}", system.sysname, system.release)},
              {"processor", processor_model()},
              {"cores", support::processor_count()},
              {"memory_mb", support::physical_memory().count() >> 20},
              {"vms", Json::object()}};
  for (const Configuration& configuration : method.configurations)
    if (!method.is_simulated && !record["vms"].contains(configuration.vm))
      record["vms"][configuration.vm] = version_of(configuration.vm);
  return record;
}

}  // namespace lab
