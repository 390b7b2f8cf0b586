#include "runtime/profile/allocation_profile.h"

#include <fmt/core.h>

#include <mutex>
#include <system_error>

#include "runtime/profile/lifetimes.h"
#include "runtime/profile/pace.h"
#include "support/fatal.h"
#include "support/flag.h"
#include "support/log_output.h"
#include "support/os_cpu.h"
#include "vm/objects/sampling.h"

namespace runtime {
namespace {

using support::Bytes;

support::Flag<std::string> profile_path{"AllocationProfile", "",
                                        "Sample allocations and their lifetimes, and write them to this file at exit"};
support::Flag<Bytes> profile_interval{
    "AllocationProfileInterval", Bytes{0}, Bytes{0}, Bytes{1 << 30},
    "The mean of the bytes between two samples; 0 adapts it, to take about 1% of the time"};

/// Its mutex is never held across a safepoint.
class AllocationProfile final : public vm::SampleListener {
public:
  explicit AllocationProfile(vm::Thread& thread)
      : output_({.kind = support::LogOutputConfig::Kind::file, .path = *profile_path, .file_size = Bytes{0}}),
        references_(thread),
        lifetimes_(thread, references_) {}

  std::size_t interval() const { return profile_interval->count() != 0 ? profile_interval->count() : pace_.interval(); }

  vm::Handle prepare(vm::Thread& thread) override { return references_.take(thread); }

  void record(vm::Thread& thread, vm::Handle reference, vm::Object* object, std::size_t size,
              std::size_t picked_at) override {
    if (!reference) return;
    const support::Seconds start = support::uptime();
    const double weight = vm::sample_weight(size, picked_at);
    const std::lock_guard lock(mutex_);
    Site& site = sites_.find(thread, object->klass());
    ++site.samples;
    site.bytes += weight;
    lifetimes_.follow(thread, *reference, object, site, weight);
    pace_.sampled(weight, support::uptime() - start, [&] { return lap(); });
    vm::start_sampling(*this, interval());
  }

  void write(vm::Thread& thread) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(is_written_, true)) return;
    lifetimes_.finish(thread);
    output_.write_text(fmt::format(R"({{"format":"minivm-allocation-profile","version":1,"interval_bytes":{},{}}})"
                                   "\n",
                                   interval(), sites_.json(lifetimes_.knows_promotion())));
  }

private:
  /// A program that mostly waits must not pay for that in CPU time.
  support::Seconds lap() {
    const support::Seconds wall = support::uptime(), cpu = support::process_cpu_time();
    return std::min(wall - std::exchange(wall_at_lap_, wall), cpu - std::exchange(cpu_at_lap_, cpu));
  }

  std::mutex mutex_;
  support::LogOutput output_;
  Sites sites_;
  ReferenceSupply references_;
  Lifetimes lifetimes_;
  SamplingPace pace_;
  support::Seconds wall_at_lap_{};
  support::Seconds cpu_at_lap_{};
  bool is_written_ = false;
};

}  // namespace

void start_allocation_profile(vm::Thread& thread) try {
  if (profile_path->empty()) return;
  if (vm::sample_listener) support::give_up("-XX:AllocationProfile cannot be used in a run that is watched");
  auto& profile = *new AllocationProfile(thread);
  vm::start_sampling(profile, profile.interval());
} catch (const std::system_error& error) {
  support::give_up(fmt::format("-XX:AllocationProfile={}: {}", *profile_path, error.code().message()));
}

void write_allocation_profile(vm::Thread& thread) {
  if (auto* profile = dynamic_cast<AllocationProfile*>(vm::sample_listener.load())) profile->write(thread);
}

}  // namespace runtime
