#include "vm/objects/sampling.h"

#include <catch2/catch.hpp>

#include "runtime/profile/pace.h"

TEST_CASE("a small sample stands for about an interval, and a large one for itself") {
  CHECK(std::lround(vm::sample_weight(64, 512 << 10)) == 524'320);
  CHECK(std::lround(vm::sample_weight(512 << 10, 512 << 10)) == 829'411);
  CHECK(std::lround(vm::sample_weight(64 << 20, 512 << 10)) == 64 << 20);
}

namespace {

/// The share of the time that sampling takes in a program's second second, and the samples of its first.
std::pair<double, int> pace_program(double bytes_per_second, support::Seconds cost) {
  runtime::SamplingPace pace;
  std::array<int, 2> samples{};
  for (support::Seconds now{}, lap_start{}; now.count() < 2;) {
    ++samples[int(now.count())];
    const auto gap = double(pace.interval());
    now += support::Seconds(gap / bytes_per_second) + cost;
    pace.sampled(gap, cost, [&] { return now - std::exchange(lap_start, now); });
  }
  return {samples[1] * cost.count(), samples[0]};
}

}  // namespace

TEST_CASE("the gap between samples keeps their cost to the budget") {
  using std::chrono::microseconds;
  const auto [bytes_per_second, cost] = GENERATE(table<double, int>({{3e9, 2}, {3e9, 50}, {2e8, 5}}));
  const auto [share, first_samples] = pace_program(bytes_per_second, microseconds(cost));
  CHECK(share == Approx(runtime::SamplingPace::kBudget).epsilon(0.1));
  CHECK(first_samples * cost < 25'000);
}

TEST_CASE("cheap samples are taken only as often as the estimates need") {
  const auto [share, first_samples] = pace_program(3e9, std::chrono::nanoseconds(10));
  CHECK(share / 10e-9 == Approx(runtime::SamplingPace::kEnoughSamples * std::log(2)).epsilon(0.05));
}
