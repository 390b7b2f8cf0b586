#include "gc/stw/allocator.h"

#include <cstring>

#include "gc/object/shape.h"
#include "gc/parts/buffers.h"
#include "support/fatal.h"
#include "support/os_cpu.h"

namespace gc {
namespace {

/// The director hears of allocation, and is asked for its target, at this step.
constexpr std::size_t kReportStep = 1 << 20;
constexpr std::size_t kLeastRoom = 1 << 20;
constexpr std::size_t kLeastRoomDivisor = 16;
constexpr int kSpansUnderStress = 3;

}  // namespace

Address Allocator::allocate(Mutator& mutator, std::size_t size) {
  return allocate_beside_buffer(mutator, size, [&](std::size_t least, std::size_t wanted) {
    const Span span = take(mutator, least, wanted);
    if (span) std::memset(reinterpret_cast<void*>(span.start), 0, span.size());
    return span;
  });
}

Span Allocator::take(Mutator& mutator, std::size_t least, std::size_t wanted) {
  std::unique_lock lock(mutex_);
  // A collection waits for critical sections, so waiting for one inside such a section would never end.
  if (declaration_.never_collects || mutator.state->critical_depth > 0) return ask_collector(least, wanted);

  const bool is_within_target = used_ + least <= std::max(target_, least_limit_);
  const bool is_stress = is_within_target && is_stress_due();
  if (is_within_target && !is_stress && waiting_.empty()) {
    if (const Span span = ask_collector(least, wanted)) return span;
  }
  Request request{.least = least, .wanted = wanted, .is_stress = is_stress};
  waiting_.push_back(&request);
  lock.unlock();
  return wait_for(mutator, request);
}

Span Allocator::wait_for(Mutator& mutator, Request& request) {
  delays_.block(mutator, DelayKind::pause, [&] {
    std::unique_lock lock(mutex_);
    work_arrived_.notify_one();
    answered_.wait(lock, [&] { return request.answer.has_value(); });
  });
  const std::lock_guard lock(mutex_);
  if (--answers_not_taken_ == 0) work_arrived_.notify_one();
  return *request.answer;
}

Span Allocator::ask_collector(std::size_t least, std::size_t wanted) {
  const Span span = allocate_(least, wanted);
  if (!span) return span;
  if (span.size() < least || span.size() > wanted || (span.start | span.end) % kObjectAlignment != 0 ||
      !arena_.range().contains(span.start))
    support::give_up(fmt::format(
        "the collector was asked for {} to {} bytes, and gave {} at {:#x}. They must be aligned to 8, and in its arena",
        least, wanted, span.size(), span.start));
  if (verifier_) verifier_->allocated(span);

  read_usage();
  ++spans_since_collection_;
  if ((unreported_ += span.size()) >= kReportStep) {
    director_.allocated(support::Bytes{std::exchange(unreported_, 0)});
    target_ = director_.target().count();
  }
  return span;
}

void Allocator::read_usage() {
  used_ = read_used_();
  old_used_ = declaration_.collects_partly ? read_old_used_().value_or(surviving_) : used_;
  peak_used_ = std::max(peak_used_, used_);
}

bool Allocator::is_stress_due() const {
  return settings_.stress && spans_since_collection_ >= kSpansUnderStress && support::uptime() >= rested_at_;
}

HeapUsage Allocator::usage() const {
  const std::lock_guard lock(mutex_);
  const std::size_t max = arena_.max_heap();
  const std::size_t used = std::min(used_, max);
  return {.used = used,
          .old_used = std::min(old_used_, used),
          .peak_used = peak_used_,
          .committed = std::min(std::max({arena_.resident(), settings_.heap.min_heap.count(), used}), max),
          .max = max,
          .has_generations = declaration_.collects_partly};
}

std::size_t Allocator::surviving() const {
  const std::lock_guard lock(mutex_);
  return surviving_;
}

void Allocator::follow_target() {
  const std::lock_guard lock(mutex_);
  target_ = director_.target().count();
}

bool Allocator::wait_for_work(support::FunctionRef<bool()> is_wanted) {
  std::unique_lock lock(mutex_);
  work_arrived_.wait(lock,
                     [&] { return is_stopped_ || (answers_not_taken_ == 0 && (!waiting_.empty() || is_wanted())); });
  return !is_stopped_;
}

void Allocator::wake() {
  const std::lock_guard lock(mutex_);
  work_arrived_.notify_one();
}

void Allocator::stop() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  work_arrived_.notify_one();
}

std::optional<Allocator::Demand> Allocator::demand() const {
  const std::lock_guard lock(mutex_);
  if (waiting_.empty()) return std::nullopt;
  const Request& oldest = *waiting_.front();
  return Demand{oldest.least, oldest.is_stress, oldest.tried};
}

void Allocator::collected(Extent extent) {
  const std::lock_guard lock(mutex_);
  surviving_ = read_used_();
  read_usage();
  spans_since_collection_ = 0;
  for (Request* request : waiting_) request->tried = std::max(request->tried.value_or(extent), extent);
}

void Allocator::serve(bool is_hopeless, support::Seconds took) {
  const std::lock_guard lock(mutex_);
  bool has_given = false;
  for (; !waiting_.empty(); waiting_.pop_front()) {
    Request& request = *waiting_.front();
    const Span span = ask_collector(request.least, request.wanted);
    if (!span && has_given) {
      // Those before it have taken the room, as when they fill a nursery. The rest start again from the mildest step.
      for (Request* later : waiting_) later->tried.reset();
      break;
    }
    if (!span && !(is_hopeless && request.tried == Extent::last_resort)) break;
    has_given |= bool(span);
    request.answer = span;
    ++answers_not_taken_;
  }
  answered_.notify_all();
  target_ = director_.target().count();
  least_limit_ = used_ + std::max(kLeastRoom, used_ / kLeastRoomDivisor);
  rested_at_ = support::uptime() + took;
}

}  // namespace gc
