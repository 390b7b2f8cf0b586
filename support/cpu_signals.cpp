#include "support/cpu_signals.h"

#include <algorithm>
#include <filesystem>

#include "support/files.h"

namespace support {
namespace {

// A thread's file takes about 10 microseconds to read, so the readings cost a thousandth of a core at most.
constexpr Seconds kLeastReadingInterval = 100ms;
constexpr Seconds kIntervalPerThread = 10ms;

}  // namespace

Seconds ProcessorTime::update(Seconds now, Seconds finished_slices, std::optional<Seconds> idle, Seconds tick) {
  if (finished_slices != finished_slices_ || idle != idle_ || !idle) last_change_ = now;
  finished_slices_ = finished_slices;
  idle_ = idle;
  const Seconds running_slice = now - last_change_ >= tick ? now - last_change_ : 0s;
  return busy_ = std::max(busy_, finished_slices + running_slice);
}

Seconds PreemptedTime::update(Seconds now) {
  total_ += (now - last_update_) * waiting_threads_;
  last_update_ = now;
  const Seconds elapsed = now - last_reading_;
  if (elapsed >= std::max(kLeastReadingInterval, kIntervalPerThread * static_cast<double>(waits_.size()))) {
    waiting_threads_ = read_new_waits() / elapsed;
    last_reading_ = now;
  }
  return total_;
}

Seconds PreemptedTime::read_new_waits() {
  std::map<std::string, Seconds> waits;
  Seconds sum{};
  std::error_code failed;
  for (std::filesystem::directory_iterator thread(threads_folder_, failed), end; thread != end;
       thread.increment(failed)) {
    // The file has the nanoseconds run, then those waited. A thread may end before it is read.
    const std::optional<double> nanoseconds = read_number(thread->path() / "schedstat", " ");
    if (!nanoseconds) continue;
    const std::string id = thread->path().filename();
    waits[id] = *nanoseconds * 1ns;
    sum += std::max<Seconds>(waits[id] - waits_[id], 0s);
  }
  waits_ = std::move(waits);
  return sum;
}

}  // namespace support
