#include "runtime/profile/allocation_profile.h"

#include <fmt/core.h>

#include <mutex>
#include <system_error>

#include "runtime/profile/lifetimes.h"
#include "support/fatal.h"
#include "support/flag.h"
#include "support/log_output.h"
#include "vm/objects/sampling.h"

namespace runtime {
namespace {

using support::Bytes;

support::Flag<std::string> profile_path{"AllocationProfile", "",
                                        "Sample allocations and their lifetimes, and write them to this file at exit"};
/// The default is that of HotSpot's sampler.
support::Flag<Bytes> profile_interval{"AllocationProfileInterval", Bytes{512 << 10}, Bytes{1 << 10}, Bytes{1 << 30},
                                      "The mean of the bytes between two samples"};

/// Its mutex is never held across a safepoint.
class AllocationProfile final : public vm::SampleListener {
public:
  explicit AllocationProfile(vm::Thread& thread)
      : output_({.kind = support::LogOutputConfig::Kind::file, .path = *profile_path, .file_size = Bytes{0}}),
        lifetimes_(thread) {}

  vm::Handle prepare(vm::Thread& thread) override { return lifetimes_.new_reference(thread); }

  void record(vm::Thread& thread, vm::Handle reference, vm::Object* object, std::size_t size) override {
    if (!reference) return;
    const double weight = vm::sample_weight(size, profile_interval->count());
    const std::lock_guard lock(mutex_);
    Site& site = sites_.find(thread, object->klass());
    ++site.samples;
    site.bytes += weight;
    lifetimes_.follow(thread, *reference, object, site, weight);
  }

  void write(vm::Thread& thread) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(is_written_, true)) return;
    lifetimes_.finish(thread);
    output_.write_text(fmt::format(R"({{"format":"minivm-allocation-profile","version":1,"interval_bytes":{},{}}})"
                                   "\n",
                                   profile_interval->count(), sites_.json(lifetimes_.knows_promotion())));
  }

private:
  std::mutex mutex_;
  support::LogOutput output_;
  Sites sites_;
  Lifetimes lifetimes_;
  bool is_written_ = false;
};

}  // namespace

void start_allocation_profile(vm::Thread& thread) try {
  if (profile_path->empty()) return;
  if (vm::sample_listener) support::give_up("-XX:AllocationProfile cannot be used in a run that is watched");
  vm::start_sampling(*new AllocationProfile(thread), profile_interval->count());
} catch (const std::system_error& error) {
  support::give_up(fmt::format("-XX:AllocationProfile={}: {}", *profile_path, error.code().message()));
}

void write_allocation_profile(vm::Thread& thread) {
  if (auto* profile = dynamic_cast<AllocationProfile*>(vm::sample_listener.load())) profile->write(thread);
}

}  // namespace runtime
