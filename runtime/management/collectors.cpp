/// The natives of the collector beans, and the thread that sends notifications: of each collection and pause, and of
/// pools that cross a threshold. Thresholds are checked at those same moments.
#include "runtime/boot.h"
#include "runtime/management/pools.h"
#include "runtime/natives/table.h"
#include "support/os_cpu.h"
#include "vm/threads/java_thread.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using gc::Journal;

constexpr std::string_view kCollectorBean = "com/sun/management/internal/GarbageCollectorExtImpl";
LibraryMethod builder_of{kCollectorBean, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;"};
LibraryMethod send_notification{
    kCollectorBean, "createGCNotification",
    "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"};
LibraryMethod info_constructor{"com/sun/management/GcInfo", "<init>",
                               "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
                               "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};

constexpr std::string_view kPoolBean = "sun/management/MemoryPoolImpl";
LibraryField<std::int64_t> usage_threshold{kPoolBean, "usageThreshold"};
LibraryField<std::int64_t> collection_threshold{kPoolBean, "collectionThreshold"};
LibraryField<Object*> usage_sensor{kPoolBean, "usageSensor"};
LibraryField<Object*> collection_sensor{kPoolBean, "gcSensor"};
LibraryMethod is_sensor_on{"sun/management/Sensor", "isOn", "()Z"};
LibraryMethod trigger_sensor{"sun/management/Sensor", "trigger", "(ILjava/lang/management/MemoryUsage;)V"};
LibraryMethod clear_sensor{"sun/management/Sensor", "clear", "()V"};

std::int64_t whole_milliseconds(support::Seconds time) { return std::int64_t(support::in_milliseconds(time)); }

Journal::Totals totals_of(Thread& thread, Handle bean) {
  return heap().journal().totals(Journal::Activity(manager_of(thread, bean)));
}

std::int64_t collection_count(Thread& thread, Handle bean) { return totals_of(thread, bean).latest.number; }
std::int64_t collection_time(Thread& thread, Handle bean) { return whole_milliseconds(totals_of(thread, bean).time); }

Handle new_gc_info(Thread& thread, Handle builder, const Journal::Entry& entry) {
  const Handle before = new_usages(thread, entry.before);
  const Handle after = new_usages(thread, entry.after);
  const Handle no_extensions = new_array_of(thread, object_class.loaded(thread), {});
  return construct(thread, info_constructor, builder, entry.number, whole_milliseconds(entry.start),
                   whole_milliseconds(entry.end), before, after, no_extensions);
}

Handle last_gc_info(Thread& thread, Handle builder, Handle bean) {
  const Journal::Entry latest = totals_of(thread, bean).latest;
  return latest.number == 0 ? Handle() : new_gc_info(thread, builder, latest);
}

/// By activity. Any ordering will do: a listener that comes or goes meanwhile may or may not hear.
std::array<std::atomic<bool>, Journal::kActivityCount> has_listeners;

void notify_listeners(Thread& thread, const Journal::Entry& entry) {
  if (!has_listeners[entry.activity]) return;
  const bool is_pause = entry.activity == Journal::kMinorPause || entry.activity == Journal::kMajorPause;
  const Handle bean = manager_bean(thread, entry.activity);
  const Handle info = new_gc_info(thread, call<Handle>(thread, builder_of, bean), entry);
  const support::Seconds now = std::chrono::system_clock::now().time_since_epoch();
  call(thread, send_notification, bean, whole_milliseconds(now), new_string(thread, name_of_manager(entry.activity)),
       new_string(thread, is_pause ? "end of GC pause" : "end of GC cycle"), new_string(thread, entry.cause), info);
}

/// A usage sensor fires when the pool rises past its threshold, a collection sensor after each collection above it.
void check_thresholds(Thread& thread, Pool pool, const Journal::Entry& entry) {
  const Handle bean = pool_bean(thread, pool);
  const auto sense = [&](Handle sensor, std::int64_t threshold, Journal::Pool usage, bool repeats) {
    if (threshold <= 0 || usage.used < std::size_t(threshold)) {
      call(thread, clear_sensor, sensor);
    } else if (repeats || !call<bool>(thread, is_sensor_on, sensor)) {
      call(thread, trigger_sensor, sensor, 1, new_usage(thread, pool, usage));
    }
  };
  if (pool > kOldPool)
    return sense(usage_sensor.handle(thread, bean), usage_threshold.get(bean), present_usage(pool), false);
  for (const Journal::Pools& pools : {entry.before, entry.after})
    sense(usage_sensor.handle(thread, bean), usage_threshold.get(bean), pools[pool], false);
  if (entry.activity == Journal::kMajorCollection ||
      (entry.activity == Journal::kMinorCollection && pool == kYoungPool))
    sense(collection_sensor.handle(thread, bean), collection_threshold.get(bean), entry.after[pool], true);
}

[[noreturn]] void send_notifications() {
  constexpr std::string_view kName = "Notification Thread";
  Thread& thread = Thread::attach(std::string(kName));
  for (bool is_java_thread = false;;) {
    const HandleScope scope(thread);
    const Journal::Entry entry = [&] {
      const Stopped stopped(thread);
      return heap().journal().take_entry();
    }();
    try {
      if (!is_java_thread) become_java_thread(thread, kName, true, system_thread_group(thread));
      is_java_thread = true;
      for (const Pool pool : {kYoungPool, kOldPool, kClassPool, kCodePool}) check_thresholds(thread, pool, entry);
      notify_listeners(thread, entry);
    } catch (const Thrown&) {
      take_exception(thread);  // a full heap, or a listener's error: the next entry may fare better
    }
  }
}

void start_notifying(Thread& thread) {
  static std::atomic<bool> has_started = false;
  heap().journal().start_keeping_entries();
  if (has_started.exchange(true) || spawn(0, send_notifications)) return;
  has_started = false;
  throw_new(thread, "java/lang/OutOfMemoryError", "unable to create the thread that sends notifications");
}

void enable_notifications(Thread& thread, Handle bean, Handle /*same_bean*/, bool enabled) {
  has_listeners[manager_of(thread, bean)] = enabled;
  start_notifying(thread);
}

const NativeTable collector_natives{
    "sun/management/GarbageCollectorImpl",
    {{"getCollectionCount", native_entry<collection_count>}, {"getCollectionTime", native_entry<collection_time>}}};

const NativeTable notification_natives{kCollectorBean,
                                       {{"setNotificationEnabled", native_entry<enable_notifications>}}};

const NativeTable gc_info_natives{"com/sun/management/internal/GcInfoBuilder",
                                  {
                                      {"getNumGcExtAttributes", does_nothing},
                                      {"fillGcAttributeInfo", does_nothing},
                                      {"getLastGcInfo0", native_entry<last_gc_info>},
                                  }};

// The thresholds and sensors are read from the bean when they are needed.
const NativeTable threshold_natives{kPoolBean,
                                    {
                                        {"setPoolUsageSensor", does_nothing},
                                        {"setPoolCollectionSensor", does_nothing},
                                        {"setUsageThreshold0", native_entry<start_notifying>},
                                        {"setCollectionThreshold0", native_entry<start_notifying>},
                                    }};

}  // namespace
}  // namespace runtime
