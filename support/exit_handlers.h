/// exit() runs the handlers and static destructors of native libraries, as it does under java. The VM's own must not
/// run, because its threads go on until the process is gone. runtime/process.cpp keeps them from being registered.
#pragma once

namespace support {

/// While a thread has this set, what it loads or registers counts as the VM's own.
inline thread_local bool is_running_own_libraries = false;

}  // namespace support
