/// The collector's thread: chooses how much to collect, and tells the director, which sizes the heap.
///
/// A partial collection is reported as a minor with one young cycle, and a whole one as a major with one old cycle.
#pragma once

#include "gc/parts/full_requests.h"
#include "gc/stw/pause.h"

namespace gc {

class Driver final : public LiveDirector::Client {
public:
  Driver(const Settings& settings, Declaration declaration, CollectionLog& log, LiveDirector& director,
         FullRequests& full_requests, Allocator& allocator, Pause& pause)
      : settings_(settings),
        declaration_(declaration),
        log_(log),
        director_(director),
        full_requests_(full_requests),
        allocator_(allocator),
        pause_(pause) {}

  /// Returns once the allocator has been stopped.
  void run();

  void describe(director::Reading& reading) override;
  void start_collection(const director::Decision& decision) override;
  support::Bytes uncommit(support::Bytes surplus) override { return allocator_.uncommit(surplus); }

private:
  struct Plan {
    Extent extent;
    std::string cause;
  };

  Plan next_plan();
  Extent extent_for(const Allocator::Demand& demand) const;
  /// Returns whether it freed any memory.
  bool collect(const Plan& plan, CollectionLog::Subject subject);

  const Settings& settings_;
  const Declaration declaration_;
  CollectionLog& log_;
  LiveDirector& director_;
  FullRequests& full_requests_;
  Allocator& allocator_;
  Pause& pause_;

  std::size_t live_after_whole_ = 0;
  int partials_since_whole_ = 0;

  std::mutex mutex_;
  std::optional<Plan> requested_;  ///< by a sizing
  std::optional<Extent> running_;
};

}  // namespace gc
