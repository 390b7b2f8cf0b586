/// Starting and ending the class library.
#pragma once

#include <optional>
#include <string_view>

#include "vm/core/handle.h"

namespace runtime {

/// Takes a VM that has just started to where it can load a main class, with this thread as "main".
/// If that fails, says why and ends the process.
void boot(vm::Thread& thread);

/// Gives an attached thread a java.lang.Thread. A null group stands for "main", and no name for "Thread-N".
void become_java_thread(vm::Thread& thread, std::optional<std::string_view> name, bool is_daemon,
                        vm::Handle group = {});

/// The parent of "main", for the VM's own threads.
vm::Handle system_thread_group(vm::Thread& thread);

/// Ends the main thread, waits for the other threads that are no daemons, runs the shutdown hooks, and halts.
[[noreturn]] void shut_down(vm::Thread& thread, int status);

/// Ends the process. Native libraries' exit handlers run, but no static destructor of the VM's.
[[noreturn]] void halt(vm::Thread& thread, int status);

}  // namespace runtime
