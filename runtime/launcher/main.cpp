/// The launcher: from the command line to the main method, and to the end of the process.
#include <unistd.h>

#include <stdexcept>

#include "runtime/boot.h"
#include "runtime/diagnostics/crash_report.h"
#include "runtime/jdk.h"
#include "runtime/launcher/arguments.h"
#include "runtime/launcher/command_line.h"
#include "runtime/launcher/tools.h"
#include "runtime/natives/mapped_files.h"
#include "runtime/process.h"
#include "runtime/signals.h"
#include "runtime/watch/watch.h"
#include "vm/classes/initialization.h"
#include "vm/classes/resolution.h"
#include "vm/compilation/hotness.h"
#include "vm/execution/calls.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/allocation.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/java_thread.h"

namespace runtime {
namespace {

using namespace vm;

constexpr std::string_view kHelper = "sun/launcher/LauncherHelper";
LibraryClass helper_class{kHelper};
LibraryMethod check_and_load_main{kHelper, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;"};
LibraryField<bool> main_has_no_parameter{kHelper, "noArgMain"};
LibraryMethod print_version{"java/lang/VersionProps", "print", "(Z)V"};
LibraryMethod show_settings{kHelper, "showSettings", "(ZLjava/lang/String;JJJ)V"};
LibraryMethod list_modules{kHelper, "listModules", "()V"};
LibraryMethod describe_module{kHelper, "describeModule", "(Ljava/lang/String;)V"};

void print_what_was_asked(Thread& thread, const Program& program) {
  if (program.settings_option) {
    const std::int64_t unset = 0;
    call(thread, show_settings, true, platform_string(thread, *program.settings_option), unset, heap().usage().max,
         unset);
  }
  if (program.lists_modules) call(thread, list_modules);
  if (program.described_module) call(thread, describe_module, platform_string(thread, *program.described_module));
  if (program.version != Program::Version::hidden)
    call(thread, print_version, program.version == Program::Version::to_stderr);
}

/// If there is no such class, or it has no main method, the library says so and exits.
Class& load_main_class(Thread& thread, const Program& program) {
  const HandleScope scope(thread);
  const Handle name = platform_string(thread, program.name);
  return class_of_mirror(call<Handle>(thread, check_and_load_main, true, static_cast<int>(program.kind), name));
}

void run_main(Thread& thread, const Program& program) {
  Class& main_class = load_main_class(thread, program);
  if (program.is_dry_run) return;
  const bool takes_arguments = !main_has_no_parameter.get(mirror_of(thread, helper_class.loaded(thread)));
  Method& main = *look_up_method(main_class, "main", takes_arguments ? "([Ljava/lang/String;)V" : "()V");
  initialize(thread, main_class);

  std::vector<Argument> arguments;
  if (!main.is_static()) {
    const Handle instance = new_instance(thread, main_class);
    call(thread, *main_class.declared_method("<init>", "()V"), instance);
    arguments.emplace_back(instance);
  }
  if (takes_arguments) arguments.emplace_back(platform_strings(thread, program.arguments));
  invoke(thread, main, arguments);
}

[[noreturn]] void run(Jdk& jdk, const Program& program) {
  start_watching();
  Thread& thread = start(jdk);
  boot(thread);
  int status = 0;
  try {
    const HandleScope scope(thread);
    print_what_was_asked(thread, program);
    if (program.kind != Program::Kind::none) {
      enable_compilation();
      run_main(thread, program);
    }
  } catch (const Thrown&) {
    status = 1;  // the exception stays pending, for the thread's handler
  }
  shut_down(thread, status);
}

void check_jar(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw LaunchError("Unable to access jarfile " + path);
  if (!is_readable_jar(path)) throw LaunchError("Invalid or corrupt jarfile " + path);
}

int launch(const std::string& executable, const std::vector<std::string>& arguments) {
  const auto request = read_command_line(tool_command_line(executable, arguments).value_or(arguments));
  if (const auto* status = std::get_if<ExitStatus>(&request)) return status->value;
  const auto& program = std::get<Program>(request);

  unblock_signals();
  raise_process_limits();
  Jdk jdk;
  if (program.kind == Program::Kind::jar) check_jar(program.name);
  // The process's first thread has a stack whose size -Xss cannot set.
  if (!spawn(0, [&] { run(jdk, program); }))
    throw std::runtime_error("the system refuses to start the main thread. Is -Xss too large, or a ulimit too low?");
  for (;;) pause();
}

}  // namespace
}  // namespace runtime

int main(int argc, char** argv) try {
  runtime::report_crashes();
  runtime::survive_truncated_files();
  runtime::survive_failed_writes();
  return runtime::launch(argv[0], {argv + 1, argv + argc});
} catch (const runtime::LaunchError& error) {
  fmt::print(stderr, "Error: {}\n", error.what());
  return 1;
} catch (const std::runtime_error& error) {
  fmt::print(stderr, "minivm: {}\n", error.what());
  return 1;
}
