// How a sweep sizes the heaps of its runs.
#include "lab/common/table.h"
#include "lab/sweep/minimum_heap.h"
#include "lab/sweep/sweep.h"
#include "support/os_cpu.h"
#include "support/os_memory.h"

namespace lab {
namespace {

constexpr const char* kSearchFolder = "heap-search";
/// What a program allocates depends a little on when its code is compiled.
constexpr double kUncollectedSlack = 1.25;

std::size_t whole_pages_mb(double mb) { return static_cast<std::size_t>(std::ceil(mb / kHeapStepMb)) * kHeapStepMb; }

HeapSearch search_for(Purpose purpose) {
  if (purpose == Purpose::sweep) return {};
  if (purpose == Purpose::evaluation) return {.patience = 5};
  return {.precision = 0.25, .patience = 1.5};
}

}  // namespace

void Sweep::find_minimum_heaps() {
  const Method& method = plan_.method;
  const support::Seconds start = support::uptime();
  const std::size_t known = std::min(plan_.minimum_heaps_mb.size(), method.programs.size());
  std::size_t done = 0;
  for (std::size_t program = 0; program < method.programs.size(); ++program) {
    const bool is_new = !plan_.minimum_heaps_mb.contains(method.programs[program].name);
    if (is_new) find_minimum_heap(program);
    for (std::size_t configuration = 0; configuration < method.configurations.size(); ++configuration)
      if (const Job job{0, configuration, program, 1}; method.never_collects(job) && !plan_.uncollected_heap_mb(job))
        find_uncollected_heap(job);
    if (!is_new) continue;
    const std::size_t all = method.programs.size() - known;
    ++done;
    fmt::print(stderr, "[heap search {}/{}, {}]\n", done, all, time_left(support::uptime() - start, done, all));
  }
}

void Sweep::find_minimum_heap(std::size_t program) {
  const std::string& name = plan_.method.programs[program].name;
  const double usual_limit_s = plan_.time_limit_s;
  plan_.minimum_heaps_mb[name] =
      minimum_heap_mb(printable(name), search_for(plan_.method.purpose), [&](std::size_t mb, double limit_s) {
        plan_.time_limit_s = std::min(usual_limit_s, limit_s);
        Result tried = measure_with_inputs({.program = program, .run = 1}, folder_ / kSearchFolder, mb);
        plan_.time_limit_s = usual_limit_s;
        if (mb > 0)
          fmt::print(stderr, "{} {} in {} MB\n", printable(name), tried.failure.empty() ? "runs" : "fails", mb);
        return tried;
      });
  save();
}

/// The runs will touch their whole heap first, so it should be no larger than they need.
void Sweep::find_uncollected_heap(const Job& job) {
  const std::size_t most_mb = whole_pages_mb(support::physical_memory().in_mib() / 2);
  Result tried = measure_with_inputs(job, folder_ / kSearchFolder, most_mb);
  // A failed run has no figures, and so gets no heap.
  const double needed_mb =
      std::max({tried.metrics["peak_rss_mb"], tried.metrics["peak_used_mb"], tried.metrics["process.peak_rss_mb"]});
  const std::size_t mb = std::min(most_mb, whole_pages_mb(kUncollectedSlack * needed_mb));
  const std::string& program = plan_.method.programs[job.program].name;
  const std::string& configuration = plan_.method.configurations[job.configuration].name;
  fmt::print(stderr, "{}, {}: {}\n", printable(program), printable(configuration),
             mb > 0 ? fmt::format("{} MB", mb) : fmt::format("left out, in {} MB: {}", most_mb, tried.failure));
  plan_.uncollected_heaps_mb[configuration][program] = mb;
  save();
}

std::size_t Sweep::heap_mb(const Job& job) const {
  const double multiple = plan_.method.configurations[job.configuration].heap_multiple;
  if (multiple == 0) return plan_.uncollected_heap_mb(job).value_or(0);
  const auto least = static_cast<double>(plan_.minimum_heaps_mb.at(plan_.method.programs[job.program].name));
  return whole_pages_mb(least * multiple);
}

}  // namespace lab
