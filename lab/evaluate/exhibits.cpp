#include "lab/evaluate/exhibits.h"

#include <fmt/format.h>

#include "lab/figure/axes.h"
#include "lab/run/utilisation.h"
#include "lab/sweep/latency.h"

namespace lab {
namespace {

constexpr double kErrorBarConfidence = 0.95;

using Programs = std::vector<std::size_t>;
using Marks = std::vector<Plot::Mark>;
/// Adds one candidate's line over some programs.
using DrawLine = support::FunctionRef<void(Marks&, std::size_t candidate, const Programs&)>;

class Exhibitor {
public:
  explicit Exhibitor(const Grid& grid) : grid_(grid), common_(grid.common_cases()) {}

  Plot overhead(const std::string& metric, std::string_view cost, std::string_view visible) const {
    Plot plot{
        .title = fmt::format("Lower-bound overhead in {}", cost),
        .x_title = "Heap, as a multiple of the minimum",
        .y_title = "Multiple of the bound",
        .note = fmt::format("The bound is the least that any configuration of the same VM takes without its {}. {}",
                            visible, means_note()),
        .x_scale = Scale::from_one,
        .y_scale = Scale::from_one};
    add_panels(plot, metric, [&](Marks& marks, std::size_t candidate, const Programs& programs) {
      for (std::size_t heap = 0; heap < grid_.multiples().size(); ++heap)
        add_mark(marks, candidate, grid_.multiples()[heap], mean(candidate, programs, heap, metric));
    });
    return plot;
  }

  Plot trade_off(const std::string& metric, std::string_view cost, const std::string& memory,
                 std::string_view of_memory) const {
    Plot plot{
        .title = fmt::format("{} against {}", cost, of_memory),
        .x_title = metric_title(memory),
        .y_title = metric_title(metric),
        .note = "A point for each heap size. The grey band joins those that no other beats in both. " + means_note(),
        .x_scale = Scale::fitted,
        .y_scale = Scale::fitted};
    add_panels(plot, memory, [&](Marks& marks, std::size_t candidate, const Programs& programs) {
      for (std::size_t heap = 0; heap < grid_.multiples().size(); ++heap)
        add_mark(marks, candidate, mean(candidate, programs, heap, memory).value,
                 mean(candidate, programs, heap, metric));
    });
    for (Plot::Panel& panel : plot.panels) add_frontier(panel);
    return plot;
  }

  Plot latency(const char* kind, std::string_view title, std::string_view meaning, std::size_t heap) const {
    Plot plot{.title = std::string(title),
              .x_title = "Percentile",
              .y_title = "Latency, ms",
              .note = fmt::format("{} {} {}", meaning, heap_note(heap), means_note()),
              .y_scale = Scale::logarithmic};
    for (const double percent : kLatencyPercents)
      plot.ticks.push_back({static_cast<double>(plot.ticks.size()) / (std::size(kLatencyPercents) - 1),
                            percent == 100 ? "max" : fmt::format("{:g}", percent)});
    add_panels(plot, latency_metric(kind, 100), [&](Marks& marks, std::size_t candidate, const Programs& programs) {
      for (std::size_t i = 0; i < plot.ticks.size(); ++i)
        add_mark(marks, candidate, plot.ticks[i].place,
                 mean(candidate, programs, heap, latency_metric(kind, kLatencyPercents[i])));
    });
    for (Plot::Panel& panel : plot.panels)
      for (Plot::Mark& mark : panel.marks)
        for (double* microseconds : {&mark.median, &mark.low, &mark.high}) *microseconds /= 1e3;
    return plot;
  }

  Plot utilisation(const std::string& kind, bool is_bounded, std::size_t heap) const {
    const bool has_delays = kind == "delays";
    Plot plot{
        .title = fmt::format("{} utilisation, {}", is_bounded ? "Bounded" : "Minimum",
                             has_delays ? "with all delays of the worst thread" : "with pauses alone"),
        .x_title = "Window, ms",
        .y_title = is_bounded ? "BMU" : "MMU",
        .note = fmt::format("The program's least share of any window of this length{}. {} {} The median of the "
                            "rounds, and the worst of the programs.",
                            is_bounded ? " or more" : "", has_delays ? delays_note() : kPausesNote, heap_note(heap)),
        .x_scale = Scale::logarithmic,
        .has_markers = false};
    add_panels(plot, "wall_s", [&](Marks& marks, std::size_t candidate, const Programs& programs) {
      const Curve curve = worst_curve(candidate, programs, heap, kind, is_bounded);
      for (std::size_t i = 0; i < curve.size(); ++i)
        marks.push_back({candidate, 1e3 * curve_window_s(i), curve[i], curve[i], curve[i]});
    });
    return plot;
  }

private:
  static constexpr const char* kPausesNote = "Pauses are as logged, without the time taken to stop the threads.";

  const char* delays_note() const {
    const bool has_traces = std::ranges::all_of(grid_.plan().method.configurations, is_minivm, &Configuration::vm);
    return has_traces ? "Each thread's own delays are added to the pauses."
                      : "Each thread's own delays are added to the pauses. HotSpot logs only ZGC's stalls, which "
                        "flatters its curves.";
  }
  std::string heap_note(std::size_t heap) const {
    return fmt::format("In {:g}x the minimum heap.", grid_.multiples()[heap]);
  }
  std::string means_note() const {
    if (grid_.rounds() == 1) return "One round.";
    return fmt::format("Geometric means of {} rounds, each with its own {:.0f}% confidence interval.", grid_.rounds(),
                       100 * kErrorBarConfidence);
  }

  /// The first is of those programs that have `metric` in some heap in which all candidates ran.
  void add_panels(Plot& plot, const std::string& metric, DrawLine draw) const {
    const auto add = [&](std::string title, const Programs& programs) {
      Plot::Panel& panel = plot.panels.emplace_back(std::move(title));
      for (std::size_t candidate = 0; candidate < grid_.candidates().size() && !programs.empty(); ++candidate)
        draw(panel.marks, candidate, programs);
    };
    plot.series = grid_.candidates();
    Programs common;
    for (const Case where : common_)
      if (std::ranges::count(common, where.program) == 0 && !grid_.by_round(0, {where}, metric).empty())
        common.push_back(where.program);
    add(title_of(common), common);
    for (std::size_t program = 0; program < grid_.programs().size() && grid_.programs().size() > 1; ++program) {
      add(grid_.programs()[program], {program});
      if (plot.panels.back().marks.empty()) plot.panels.pop_back();
    }
  }

  std::string title_of(const Programs& programs) const {
    constexpr std::size_t kMostNamed = 4;
    const std::size_t all = grid_.programs().size();
    if (programs.size() > kMostNamed || programs.empty())
      return programs.size() == all ? fmt::format("all {} programs", all)
                                    : fmt::format("{} of the {} programs", programs.size(), all);
    Words names;
    for (const std::size_t program : programs) names.push_back(grid_.programs()[program]);
    return fmt::to_string(fmt::join(names, ", "));
  }

  /// None unless every one of the programs ran.
  Mean mean(std::size_t candidate, const Programs& programs, std::size_t heap, const std::string& metric) const {
    Cases cases;
    for (const std::size_t program : programs) cases.push_back({program, heap});
    return geometric_interval(grid_.by_round(candidate, cases, metric), kErrorBarConfidence);
  }

  static void add_mark(Marks& marks, std::size_t candidate, double place, const Mean& mean) {
    if (mean.count > 0 && std::isfinite(place))
      marks.push_back(
          {candidate, place, mean.value, std::fmin(mean.low, mean.value), std::fmax(mean.high, mean.value)});
  }

  static void add_frontier(Plot::Panel& panel) {
    std::vector<CostPair> costs;
    for (const Plot::Mark& mark : panel.marks) costs.emplace_back(mark.place, mark.median);
    for (const CostPair& own : costs)
      if (is_unbeaten(own, costs)) panel.frontier.push_back(own);
    std::ranges::sort(panel.frontier);
  }

  /// Past its end a curve is level, since a longer window is still the whole run.
  static double point_of(const Curve& curve, std::size_t index) { return curve[std::min(index, curve.size() - 1)]; }

  static Curve combine(const std::vector<Curve>& curves, double Estimate::* statistic) {
    Curve combined;
    while (std::ranges::any_of(curves, [&](const Curve& curve) { return curve.size() > combined.size(); })) {
      std::vector<double> points(curves.size());
      std::ranges::transform(curves, points.begin(),
                             [&](const Curve& curve) { return point_of(curve, combined.size()); });
      combined.push_back(estimate_median(std::move(points)).*statistic);
    }
    return combined;
  }

  Curve worst_curve(std::size_t candidate, const Programs& programs, std::size_t heap, const std::string& kind,
                    bool is_bounded) const {
    std::vector<Curve> medians;
    for (const std::size_t program : programs) {
      std::vector<Curve> rounds;
      for (const Result* result : grid_.results(candidate, {program, heap})) {
        const auto found = result->curves.find(kind);
        if (found == result->curves.end() || found->second.empty()) return {};
        rounds.push_back(is_bounded ? bounded(found->second) : found->second);
      }
      if (rounds.empty()) return {};
      medians.push_back(combine(rounds, &Estimate::median));
    }
    return combine(medians, &Estimate::least);
  }

  const Grid& grid_;
  Cases common_;
};

bool has_marks(const Plot& plot) {
  return std::ranges::any_of(plot.panels, [](const Plot::Panel& panel) { return !panel.marks.empty(); });
}

}  // namespace

std::vector<Exhibit> exhibits_of(const Grid& grid) {
  const Exhibitor exhibitor(grid);
  std::vector<Exhibit> exhibits{
      {"overhead-time", {exhibitor.overhead("lbo_wall", "time", "pauses")}},
      {"overhead-cpu", {exhibitor.overhead("lbo_cpu", "CPU time", "collector's CPU time, which only minivm reports")}},
      {"time-heap", {exhibitor.trade_off("wall_s", "Time", "mean_committed_mb", "mean committed heap")}},
      {"cpu-heap", {exhibitor.trade_off("cpu_s", "CPU time", "mean_committed_mb", "mean committed heap")}},
      {"cpu-resident", {exhibitor.trade_off("cpu_s", "CPU time", "mean_rss_mb", "mean resident memory")}}};
  const auto add_for_each_heap = [&](std::string name, support::FunctionRef<Plot(std::size_t)> plot_in) {
    Exhibit& exhibit = exhibits.emplace_back(std::move(name));
    for (std::size_t heap = 0; heap < grid.multiples().size(); ++heap) exhibit.plots.push_back(plot_in(heap));
  };

  constexpr std::pair<const char*, const char*> kLatencyWords[std::size(kLatencyKinds)] = {
      {"Simple latency", "From each request's start to its end."},
      {"Metered latency", "As if the requests had arrived evenly over any 100 ms."},
      {"Metered latency, fully smoothed", "As if the requests had arrived evenly over the whole run."}};
  for (std::size_t kind = 0; kind < std::size(kLatencyKinds); ++kind)
    add_for_each_heap(fmt::format("latency-{}", kLatencyKinds[kind]), [&](std::size_t heap) {
      return exhibitor.latency(kLatencyKinds[kind], kLatencyWords[kind].first, kLatencyWords[kind].second, heap);
    });
  for (const bool is_bounded : {true, false})
    for (const char* kind : {"pauses", "delays"})
      add_for_each_heap(fmt::format("{}-{}", is_bounded ? "bmu" : "mmu", kind),
                        [&](std::size_t heap) { return exhibitor.utilisation(kind, is_bounded, heap); });
  std::erase_if(exhibits, [](const Exhibit& exhibit) { return std::ranges::none_of(exhibit.plots, has_marks); });
  return exhibits;
}

}  // namespace lab
