/// Requests for a collection that judges everything: those of System.gc(), and those for the sake of class unloading.
/// They do not pass through the policy. One collection answers all that were made before it began.
///
/// Threads: any may ask and wait. The thread that runs collections answers.
#pragma once

#include <condition_variable>
#include <mutex>

#include "gc/director/readings.h"

namespace gc {

class FullRequests {
public:
  void ask(bool is_explicit) {
    const std::lock_guard lock(mutex_);
    ++asked_;
    is_explicit_ |= is_explicit;
  }

  /// Returns when those that have been asked for so far are answered, or never will be.
  void wait() {
    std::unique_lock lock(mutex_);
    const std::uint64_t ticket = asked_;
    answered_.wait(lock, [&] { return ended_ >= ticket || is_stopped_; });
  }

  bool is_due() const {
    const std::lock_guard lock(mutex_);
    return asked_ != begun_;
  }
  bool is_unanswered() const {
    const std::lock_guard lock(mutex_);
    return asked_ != ended_;
  }
  std::string_view cause() const {
    const std::lock_guard lock(mutex_);
    return is_explicit_ ? director::cause::kSystemGc : "Metadata GC Threshold";
  }

  /// For any collection that judges everything, whatever started it.
  void collection_begun() {
    const std::lock_guard lock(mutex_);
    begun_ = asked_;
    is_explicit_ = false;
  }
  void collection_ended() {
    const std::lock_guard lock(mutex_);
    ended_ = begun_;
    answered_.notify_all();
  }

  void stop() {
    const std::lock_guard lock(mutex_);
    is_stopped_ = true;
    answered_.notify_all();
  }

private:
  mutable std::mutex mutex_;
  std::condition_variable answered_;
  std::uint64_t asked_ = 0;
  std::uint64_t begun_ = 0;
  std::uint64_t ended_ = 0;
  bool is_explicit_ = false;
  bool is_stopped_ = false;
};

}  // namespace gc
