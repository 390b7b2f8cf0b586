/// java.lang.Thread, and parking.
#include <sched.h>

#include "runtime/natives/table.h"
#include "vm/interpreter/scoped_values.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/monitors.h"
#include "vm/threads/os_thread.h"
#include "vm/threads/waiting.h"

namespace runtime {
namespace {

Object* current_thread(Thread& thread) { return thread.java_thread; }
Object* carrier_thread(Thread& thread) { return thread.carrier_thread; }
void set_current_thread(Thread& thread, Object* /*carrier*/, Object* current) { thread.java_thread = current; }

Object* scoped_value_cache(Thread& thread) { return thread.scoped_value_cache; }
void set_scoped_value_cache(Thread& thread, Object* cache) { thread.scoped_value_cache = cache; }

/// The library takes identifiers from this counter atomically. It gives 3 to the main thread.
std::int64_t* thread_id_counter(Thread& /*thread*/) {
  static std::int64_t next_id = 4;
  return &next_id;
}

void yield(Thread& thread) {
  const Stopped stopped(thread);
  sched_yield();
}

void sleep_nanos(Thread& thread, std::int64_t nanos) { vm::sleep(thread, std::chrono::nanoseconds(nanos)); }
void wake_interrupted(Thread& /*thread*/, Object* self) { interrupt(self); }
bool owns_monitor(Thread& thread, Handle object) { return holds_lock(thread, *non_null(thread, object)); }

void set_priority(Thread& /*thread*/, Object* self, std::int32_t priority) {
  if (const Carrier* its = carrier_of(self)) set_os_priority(*its, priority);
}
/// The library calls this only when a thread renames itself.
void set_native_name(Thread& thread, Handle /*self*/, Handle name) { set_os_name(to_utf8(thread, name)); }

const NativeTable thread_natives{"java/lang/Thread",
                                 {
                                     {"currentThread", leaf_entry<current_thread>},
                                     {"currentCarrierThread", leaf_entry<carrier_thread>},
                                     {"setCurrentThread", leaf_entry<set_current_thread>},
                                     {"scopedValueCache", leaf_entry<scoped_value_cache>},
                                     {"setScopedValueCache", leaf_entry<set_scoped_value_cache>},
                                     {"getNextThreadIdOffset", leaf_entry<thread_id_counter>},
                                     {"start0", native_entry<start_java_thread>},
                                     {"yield0", native_entry<yield>},
                                     {"sleepNanos0", native_entry<sleep_nanos>},
                                     {"interrupt0", leaf_entry<wake_interrupted>},
                                     {"holdsLock", native_entry<owns_monitor>},
                                     {"getThreads", native_entry<live_threads>},
                                     {"findScopedValueBindings", leaf_entry<find_scoped_values>},
                                     {"ensureMaterializedForStackWalk", does_nothing},
                                     {"setPriority0", leaf_entry<set_priority>},
                                     {"setNativeName", native_entry<set_native_name>},
                                     {"clearInterruptEvent", does_nothing},
                                 }};

/// `time` is in milliseconds of the epoch if absolute, and otherwise in nanoseconds from now, with 0 for no limit.
Deadline park_deadline(bool is_absolute, std::int64_t time) {
  using namespace std::chrono;
  if (!is_absolute) return time == 0 ? Deadline() : deadline_after(nanoseconds(std::max<std::int64_t>(time, 0)));
  const milliseconds moment(std::clamp<std::int64_t>(time, 0, INT64_MAX / 1'000'000));
  const nanoseconds wait = moment - system_clock::now().time_since_epoch();
  return deadline_after(std::max(wait, nanoseconds(0)));
}

void park_current(Thread& thread, Word /*unsafe*/, bool is_absolute, std::int64_t time) {
  park(thread, park_deadline(is_absolute, time));
}

void unpark_other(Thread& /*thread*/, Object* /*unsafe*/, Object* java_thread) {
  if (java_thread) unpark(java_thread);
}

const NativeTable parking_natives{"jdk/internal/misc/Unsafe",
                                  {{"park", native_entry<park_current>}, {"unpark", leaf_entry<unpark_other>}}};

}  // namespace
}  // namespace runtime
