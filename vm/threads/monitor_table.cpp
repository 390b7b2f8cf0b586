#include "vm/threads/monitor_table.h"

#include <array>
#include <thread>
#include <utility>

#include "gc/parts/mapping.h"
#include "gc/root_set.h"
#include "support/fatal.h"
#include "vm/threads/carrier.h"
#include "vm/threads/lock_word.h"
#include "vm/vm.h"

namespace vm {
namespace {

/// An OS thread keeps so many for itself, which spares most inflations the table's mutex.
constexpr std::size_t kSpareMonitors = 8;

/// All monitors, by the number that a lock word has room for. One has a root from when it is taken until it comes back.
class MonitorTable {
public:
  Monitor& operator[](std::uint32_t index) { return chunks_[index / kChunkSize][index % kChunkSize]; }

  Monitor& take(Thread& thread) {
    const std::lock_guard lock(mutex_);
    if (free_.empty()) {
      support::check(size_ < kChunkSize * chunks_.size(), "the table of monitors has room");
      if (size_ % kChunkSize == 0) chunks_[size_ / kChunkSize] = new Monitor[kChunkSize];
      (*this)[size_].index = size_;
      free_.push_back(size_++);
    }
    Monitor& monitor = (*this)[free_.back()];
    free_.pop_back();
    monitor.object = roots_.add(thread, gc::Address::null);
    return monitor;
  }

  void give_back(Monitor& monitor) {
    const std::lock_guard lock(mutex_);
    free(monitor);
  }

  void for_each_owned(support::FunctionRef<void(Monitor&)> visit) {
    const std::lock_guard lock(mutex_);
    for (std::uint32_t index = 0; index < size_; ++index)
      if (Monitor& monitor = (*this)[index]; monitor.uses != 0 && monitor.owner() != 0) visit(monitor);
  }

  void purge() {
    // Only the collector clears the root of a monitor that has been used, so it was null already when the uses were
    // read.
    for_each_owned([this](Monitor& monitor) {
      if (gc::is_null(*monitor.object) && (monitor.uses -= monitor.hand_to(0)) == 0) free(monitor);
    });
  }

private:
  static constexpr std::uint32_t kChunkSize = 1 << 10;

  void free(Monitor& monitor) {
    roots_.remove_weak(std::exchange(monitor.object, nullptr));
    free_.push_back(monitor.index);
  }

  std::mutex mutex_;
  gc::RootSet roots_{heap(), "monitors", gc::Strength::final_or_phantom};
  std::array<Monitor*, 1 << 18> chunks_;  ///< only the first size_ / kChunkSize are set, or take up memory
  std::uint32_t size_ = 0;
  std::vector<std::uint32_t> free_;
};

MonitorTable& monitor_table() {
  static auto& table = *new MonitorTable;
  return table;
}

bool try_add_use(Monitor& monitor) {
  std::uint32_t uses = monitor.uses;
  while (uses != 0 && !monitor.uses.compare_exchange_weak(uses, uses + 1)) continue;
  return uses != 0;
}

}  // namespace

Monitor& monitor_at(std::uint32_t index) { return monitor_table()[index]; }

std::atomic<std::uint32_t>& displaced_hash_of(std::uint32_t lock_token) {
  // Not an array of atomics, whose constructors would touch every page.
  static const auto& table = *new gc::Mapping(sizeof(std::uint32_t) << (32 - kLockOwnerShift));
  auto* hashes = table.as<std::atomic<std::uint32_t>>();
  // Threads with neighbouring numbers get different cache lines.
  const std::uint32_t number = lock_token >> kLockOwnerShift;
  return hashes[number / 1024 * 1024 + number % 64 * 16 + number / 64 % 16];
}

bool try_inflate(Thread& thread, Object* object, std::uint32_t word) {
  std::vector<Monitor*>& spares = thread.carrier->spare_monitors;
  if (spares.empty()) spares.push_back(&monitor_table().take(thread));
  Monitor& monitor = *spares.back();
  store(thread, *monitor.object, object);
  if (!object->lock_word.compare_exchange_strong(word, monitor.index << kLockStateBits | kInflated)) return false;
  spares.pop_back();

  // Others wait until it has uses.
  const bool is_thin = lock_state(word) == kThin;
  const std::uint32_t depth = is_thin ? (word & kLockDepthMask) / kLockDepthUnit : 0;
  std::uint32_t hash = is_thin ? 0 : lock_payload(word);
  if (is_thin && (word & kHashIsDisplaced)) hash = displaced_hash_of(word).exchange(0);
  monitor.reset(is_thin ? thin_owner(word) : thread.lock_token, depth, hash);
  monitor.uses.store(depth + 1, std::memory_order_release);  // publishes the reset to whoever reads the uses
  return true;
}

Monitor* use_monitor_of(Thread& thread, Object* object) {
  for (;;) {
    const std::uint32_t word = object->lock_word;
    if (lock_state(word) == kUnlocked) return nullptr;
    if (lock_state(word) == kThin) {
      try_inflate(thread, object, word);
    } else if (Monitor& monitor = monitor_at(lock_payload(word)); !try_add_use(monitor)) {
      std::this_thread::yield();  // it is being attached or detached
    } else if (object->lock_word == word) {
      return &monitor;
    } else {
      end_use(thread, monitor);  // it had gone on to another object
    }
  }
}

void end_use(Thread& thread, Monitor& monitor) {
  if (--monitor.uses != 0) return;
  // Release pairs with the next locker's compare-and-swap.
  if (Object* object = load(thread, *monitor.object))
    object->lock_word.store(monitor.hash << kLockStateBits, std::memory_order_release);
  std::vector<Monitor*>& spares = thread.carrier->spare_monitors;
  spares.size() < kSpareMonitors ? spares.push_back(&monitor) : monitor_table().give_back(monitor);
}

void for_each_owned_monitor(support::FunctionRef<void(Monitor&)> visit) { monitor_table().for_each_owned(visit); }

void purge_monitors() { monitor_table().purge(); }

}  // namespace vm
