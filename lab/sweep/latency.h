/// Simple and metered latency, as the DaCapo suite defines them.
#pragma once

#include <cstdint>
#include <span>

#include "lab/common/files.h"

namespace lab {

/// In nanoseconds.
struct Request {
  std::int64_t start;
  std::int64_t end;
};

/// A `START END` line for each. They come back sorted by start. Throws Error.
std::vector<Request> read_requests(const fs::path& path);

/// Each request's, in nanoseconds, had they arrived evenly over any `window_ns`. A stopped program starts no requests,
/// so this restores the queue that its clients would have seen. A window of 0 gives the simple latency.
std::vector<double> metered_latencies(std::span<const Request> sorted, double window_ns);

/// DaCapo's rule: of n values, floor(n * tail) are left above it.
double tail_value(std::span<const double> sorted, double tail);

inline constexpr double kLatencyPercents[] = {50, 90, 99, 99.9, 99.99, 100};
/// `metered` evens out 100 ms, and `smoothed` the whole run.
inline constexpr const char* kLatencyKinds[] = {"simple", "metered", "smoothed"};
/// `metered.p99.9_us`
std::string latency_metric(std::string_view kind, double percent);
/// One for each kind and percentage.
std::vector<std::pair<std::string, double>> latency_metrics(std::span<const Request> sorted);

}  // namespace lab
