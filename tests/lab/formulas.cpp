// The arithmetic of an evaluation, on worked examples.
#include <catch2/catch.hpp>
#include <random>

#include "lab/evaluate/design.h"
#include "lab/evaluate/nominal.h"
#include "lab/evaluate/verdict.h"
#include "lab/run/utilisation.h"
#include "lab/sweep/latency.h"

namespace lab {
namespace {

constexpr std::int64_t kMillisecond = 1'000'000;

std::vector<double> latencies_ms(double window_ms) {
  // Far from 0, where a double would lose the nanoseconds.
  constexpr std::int64_t kOrigin = (std::int64_t{1} << 60) + 1;
  std::vector<Request> requests;
  for (const auto& [start, end] : {std::pair{0, 10}, {10, 110}, {110, 120}, {120, 130}, {130, 140}})
    requests.push_back({kOrigin + start * kMillisecond, kOrigin + end * kMillisecond});
  std::vector<double> latencies = metered_latencies(requests, window_ms * kMillisecond);
  for (double& latency : latencies) latency /= kMillisecond;
  return latencies;
}

Interval between(double start, double end, const char* name = "") { return {end, end - start, name}; }

/// Of 1,000 tables with five ratios each, the share in which any difference is claimed. The noise of a run's ratio is
/// 5% in the first case, and 1% more in each of the others.
double share_claimed(double true_ratio, std::size_t rounds, std::size_t cases) {
  constexpr int kTables = 1000;
  constexpr std::size_t kRatios = 5;
  std::mt19937_64 random(rounds);
  std::normal_distribution<double> noise;
  std::vector<Stratum> strata(cases, {1 / static_cast<double>(cases), std::vector<double>(rounds)});
  double claimed = 0;
  for (int table = 0; table < kTables; ++table) {
    bool has_claim = false;
    for (std::size_t ratio = 0; ratio < kRatios; ++ratio) {
      for (double percent = 5; Stratum & stratum : strata) {
        std::ranges::generate(stratum.samples, [&] { return true_ratio * std::exp(percent / 100 * noise(random)); });
        ++percent;
      }
      has_claim |= finding_of(geometric_interval(strata, confidence_for(kRatios))) != Finding::none_shown;
    }
    claimed += has_claim;
  }
  return claimed / kTables;
}

TEST_CASE("the lower bound is the least cost outside the collector") {
  const double bound = distilled_cost({{{.total = 12, .collector = 3}}, {{.total = 11, .collector = 1}}, {}});
  CHECK(bound == 9);
  CHECK(12 / bound == Approx(1.33).margin(0.005));
  CHECK(11 / bound == Approx(1.22).margin(0.005));
}

TEST_CASE("heap multiples are closer where the heap is tight") {
  CHECK(heap_multiples(8) == std::vector{1.0, 1.42, 1.89, 2.43, 3.02, 3.68, 4.39, 5.17, 6.0});
}

TEST_CASE("metering restores the queue behind a slow request") {
  CHECK(latencies_ms(0) == std::vector<double>{10, 100, 10, 10, 10});
  CHECK(latencies_ms(100) == std::vector<double>{10, 100, 10, 10, 10});
  CHECK(latencies_ms(INFINITY) == std::vector<double>{10, 100, 55, 32.5, 10});
}

TEST_CASE("a tail of q leaves floor(nq) values above it") {
  std::vector<double> values(1000);
  std::iota(values.begin(), values.end(), 1);
  CHECK(tail_value(values, 1 - 0.9) == 900);
  CHECK(tail_value(values, 1 - 0.999) == 999);
  CHECK(tail_value(values, 1 - 0.9999) == 1000);
  CHECK(tail_value(values, 0) == 1000);
}

TEST_CASE("a nominal score falls with the rank") {
  CHECK(nominal_score(7, 20) == 7);
  CHECK(nominal_score(1, 20) == 10);
  CHECK(nominal_score(20, 20) == 0);
}

TEST_CASE("the MMU may fall as the window grows, and the BMU does not") {
  const std::vector pauses{between(30, 40), between(10, 20), between(12, 15), between(-5, -1)};
  const HeldTime held(pauses, 0, 100);
  CHECK(held.minimum_utilisation(10) == 0);
  CHECK(held.minimum_utilisation(20) == Approx(0.5));
  CHECK(held.minimum_utilisation(30) == Approx(1.0 / 3));
  CHECK(held.minimum_utilisation(100) == Approx(0.8));
  CHECK(held.minimum_utilisation(500) == Approx(0.8));
  Curve from_twenty;
  for (int length = 20; length <= 100; ++length) from_twenty.push_back(held.minimum_utilisation(length));
  CHECK(bounded(from_twenty).front() == Approx(1.0 / 3));
}

TEST_CASE("the delays of different threads do not add up") {
  Run run;
  run.confine_to({.start = 1, .end = 2, .keeps_intervals = true});
  run.pauses.add(1.2, 0.1, "Pause");
  run.delays.add(1.2, 0.1, "a (pause)");
  run.delays.add(1.4, 0.1, "a (allocation_stall)");
  run.delays.add(1.5, 0.1, "a (handshake)");
  run.delays.add(1.9, 0.15, "b (allocation_stall)");
  run.delays.add(0.9, 0.8, "b (allocation_stall)");
  run.end_at(3);
  const std::map<std::string, Curve> curves = utilisation_curves(run);
  CHECK(curves.at("pauses").back() == Approx(0.9));
  CHECK(curves.at("delays").back() == Approx(0.7));
}

TEST_CASE("Student's t is that of the tables") {
  const auto [confidence, samples, t] = GENERATE(table<double, std::size_t, double>(
      {{0.95, 10, 2.262}, {0.95, 20, 2.093}, {0.95, 2, 12.706}, {0.95, 3, 4.303}, {0.999, 5, 8.610}}));
  CHECK(student_t(confidence, samples - 1) == Approx(t).margin(0.0005));
}

TEST_CASE("ratios are averaged by their logarithms") {
  const std::vector ratios{0.5, 2.0};
  CHECK(geometric_mean(ratios) == Approx(1));
  const Mean mean = geometric_interval(ratios, 0.95);
  CHECK(std::log(mean.high) == Approx(12.706 * std::log(2)).margin(0.001));
  CHECK(mean.low * mean.high == Approx(1));
}

TEST_CASE("like strata pool their degrees of freedom") {
  const std::vector<Stratum> strata{{0.5, {0.5, 2}}, {0.5, {2, 8}}};
  const Mean mean = geometric_interval(strata, 0.95);
  CHECK(mean.value == Approx(2));
  CHECK(std::log(mean.high / 2) == Approx(4.303 * std::log(2) / std::sqrt(2)).margin(0.001));
}

TEST_CASE("equal configurations are seldom called different, and unequal ones are") {
  for (const std::size_t rounds : {3, 5, 10})
    for (const std::size_t cases : {1, 2, 12}) CHECK(share_claimed(1, rounds, cases) <= 0.01);
  CHECK(share_claimed(1.1, 5, 12) > 0.99);
  CHECK(share_claimed(1.4, 2, 12) == 0);
  CHECK(finding_of(geometric_interval(std::vector{1.01, 1.01, 1.01}, 0.99)) == Finding::none_shown);
  CHECK(finding_of(geometric_interval(std::vector{0.5, 0.5, 0.5}, 0.99)) == Finding::less);
}

}  // namespace
}  // namespace lab
