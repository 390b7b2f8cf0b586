#include "runtime/watch/watch.h"

#include <system_error>

#include "runtime/jdk.h"
#include "runtime/settings.h"
#include "runtime/watch/recorder.h"
#include "support/fatal.h"
#include "support/flag.h"

namespace runtime {
namespace {

support::Flag<std::string> events_path{"WatchEvents", "",
                                       "For minivm-lab watch: write each step of each collection to this file"};

Recorder* recorder = nullptr;

}  // namespace

void start_watching() try {
  if (events_path->empty()) return;
  gc::watcher = recorder = new Recorder(*events_path);
  vm::start_sampling(*recorder, 0);
} catch (const std::system_error& error) {
  support::give_up(fmt::format("-XX:WatchEvents={}: {}", *events_path, error.code().message()));
}

void finish_watching(vm::Thread& thread) {
  if (recorder) recorder->finish(thread);
}

vm::Handle new_source_launcher_arguments(vm::Thread& thread) {
  std::vector<std::string> arguments = settings.vm_arguments;
  // It keeps the names of local variables only if it sees a debugger's option.
  if (recorder) arguments.emplace_back("-Xrunjdwp:");
  return platform_strings(thread, arguments);
}

}  // namespace runtime
