#include "gc/control/coordinator.h"

#include "gc/collector.h"
#include "gc/control/old_cycle.h"
#include "gc/control/young_cycle.h"
#include "support/log.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

const support::Log gc_log{"gc"};

}  // namespace

void Coordinator::start() {
  thread_ = std::thread([this] {
    pthread_setname_np(pthread_self(), "gc coordinator");
    while (const std::optional<Order> order = collector_.schedule.wait_for_order()) collect(*order);
  });
  director_thread_ = std::thread([this] {
    pthread_setname_np(pthread_self(), "gc director");
    collector_.schedule.run_director();
  });
  prefault_thread_ = std::thread([this] {
    pthread_setname_np(pthread_self(), "gc prefault");
    collector_.allocator.prefault_until_stopped();
  });
}

void Coordinator::stop() {
  if (!thread_.joinable()) return;
  collector_.schedule.stop();
  collector_.allocator.stop_prefaulting();
  prefault_thread_.join();
  director_thread_.join();
  thread_.join();
}

void Coordinator::collect(const Order& order) {
  const std::uint64_t id = collections_begun_++;
  const std::string title =
      fmt::format("GC({}) {} Collection ({})", id, order.is_major() ? "Major" : "Minor", order.cause);
  const auto describe_used = [&] { return describe_size(collector_.settings, collector_.allocator.usage().used); };
  const std::string used_before = describe_used();
  const support::Seconds start = support::uptime();

  gc_log.info("{}", title);
  const Journal::Phase phase(collector_.journal, title);
  collector_.journal.record(order.is_major() ? Journal::kMajorCollection : Journal::kMinorCollection, order.cause,
                            [&] { run_cycles(order, id); });
  collector_.library.advance_soft_clock();
  gc_log.info("{} {}->{} {:.3f}s", title, used_before, describe_used(), (support::uptime() - start).count());
  collector_.schedule.collection_ended(order);
}

void Coordinator::run_cycles(const Order& order, std::uint64_t id) {
  using Role = YoungCycle::Role;
  if (!order.is_major())
    return YoungCycle(collector_, order, id, order.promote_all ? Role::promote_all : Role::plain).run();
  if (order.promote_all) YoungCycle(collector_, order, id, Role::promote_all).run();
  YoungCycle(collector_, order, id, Role::start_old).run();
  OldCycle(collector_, order, id).run();
}

}  // namespace gc
