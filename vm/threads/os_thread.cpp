#include "vm/threads/os_thread.h"

#include <pthread.h>
#include <sys/resource.h>

#include "support/flag.h"
#include "vm/objects/library.h"
#include "vm/threads/java_thread.h"

namespace vm {
namespace {

support::Flag<bool> use_priorities{"UseThreadPriorities", true, "Let ThreadPriorityPolicy take effect"};
support::Flag<std::int64_t> priority_policy{
    "ThreadPriorityPolicy", 0, 0, 1,
    "1 turns thread priorities into nice values; to raise one takes the right to do so"};

LibraryField<std::int32_t> holder_priority{"java/lang/Thread$FieldHolder", "priority"};

constexpr std::int32_t kNormalPriority = 5;
constexpr std::size_t kLongestOsName = 15;

}  // namespace

void describe_to_system(Thread& thread) {
  set_os_name(thread.carrier->name);
  set_os_priority(*thread.carrier, holder_priority.get(thread_holder.get(thread, thread.carrier_thread)));
}

void set_os_name(std::string_view name) {
  pthread_setname_np(pthread_self(), std::string(name.substr(0, kLongestOsName)).c_str());
}

void set_os_priority(const Carrier& carrier, std::int32_t priority) {
  const std::int32_t id = carrier.os_id;
  if (*use_priorities && *priority_policy == 1 && id != 0) setpriority(PRIO_PROCESS, id, kNormalPriority - priority);
}

}  // namespace vm
