#include "lab/sweep/latency.h"

#include <algorithm>
#include <cmath>

#include "lab/common/error.h"

namespace lab {

std::vector<Request> read_requests(const fs::path& path) {
  std::vector<Request> requests;
  std::ifstream input = open_input(path);
  for (Request request{}; !(input >> std::ws).eof(); requests.push_back(request)) {
    const bool is_read = static_cast<bool>(input >> request.start >> request.end);
    // A file that ends in a digit may have lost the rest of its number.
    if (!is_read || input.eof() || request.end < request.start)
      throw Error("request {} of its {} is not a line of START_NS END_NS", requests.size() + 1,
                  path.filename().string());
  }
  std::ranges::sort(requests, {}, &Request::start);
  return requests;
}

std::vector<double> metered_latencies(std::span<const Request> sorted, double window_ns) {
  // From the first start, a double holds every nanosecond of a hundred days.
  const auto since_first = [&](std::int64_t time) {
    return static_cast<double>(static_cast<std::uint64_t>(time) - static_cast<std::uint64_t>(sorted[0].start));
  };
  const auto start_of = [&](std::size_t i) { return since_first(sorted[i].start); };
  std::vector<double> latencies(sorted.size());
  std::size_t first = 0;
  std::size_t last = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    double arrival = start_of(i);
    while (start_of(first) < arrival - window_ns / 2) ++first;
    while (last + 1 < sorted.size() && start_of(last) < arrival + window_ns / 2) ++last;
    if (last > first) {
      const double gap = (start_of(last) - start_of(first)) / static_cast<double>(last - first);
      arrival = std::min(arrival, start_of(first) + static_cast<double>(i - first) * gap);
    }
    latencies[i] = since_first(sorted[i].end) - arrival;
  }
  return latencies;
}

double tail_value(std::span<const double> sorted, double tail) {
  // Without the allowance, 1000 * (1 - 0.999) would round down to 0.
  return sorted[sorted.size() - 1 - static_cast<std::size_t>(static_cast<double>(sorted.size()) * tail + 1e-6)];
}

std::string latency_metric(std::string_view kind, double percent) { return fmt::format("{}.p{:g}_us", kind, percent); }

std::vector<std::pair<std::string, double>> latency_metrics(std::span<const Request> sorted) {
  constexpr double kWindowsNs[] = {0, 100e6, INFINITY};
  std::vector<std::pair<std::string, double>> metrics;
  for (std::size_t kind = 0; kind < std::size(kLatencyKinds) && !sorted.empty(); ++kind) {
    std::vector<double> latencies = metered_latencies(sorted, kWindowsNs[kind]);
    std::ranges::sort(latencies);
    for (const double percent : kLatencyPercents)
      metrics.emplace_back(latency_metric(kLatencyKinds[kind], percent),
                           tail_value(latencies, 1 - percent / 100) / 1e3);
  }
  return metrics;
}

}  // namespace lab
