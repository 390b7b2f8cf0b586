#include "lab/simulate/contention.h"

#include <algorithm>

namespace lab {
namespace {

constexpr double kQueueLag = gc::director::model::RunQueue::kReadingInterval.count();

}  // namespace

Contention::Contention(const History& history)
    : history_(history), slices_(history.slices), cores_(history.last.config.processors), alone_(slices_.size()) {
  const std::vector<double> demand = collector_demand();
  std::vector<double> waits_for_cycles;
  for (std::size_t i = 0; i < slices_.size(); ++i) {
    const History::Slice& slice = slices_[i];
    // The program was held up as much as the collector was, but lost no more than the collector took of busy cores.
    const double collector_waited = std::max(0.0, demand[i] - slice.gc_cpu);
    const double held_up = slice.gc_cpu > 0 ? slice.program_cpu * std::min(1.0, demand[i] / slice.duration) *
                                                  collector_waited / slice.gc_cpu
                                            : 0;
    const double idle = std::max(0.0, cores_ * slice.duration - slice.program_cpu - slice.gc_cpu - slice.neighbour_cpu);
    const double lost = std::max(0.0, std::min(held_up, slice.gc_cpu - idle));
    alone_[i].duration = lost > 0 ? slice.duration * slice.program_cpu / (slice.program_cpu + lost) : slice.duration;
    waits_for_cycles.push_back(collector_waited + lost);
  }
  for (std::size_t i = 0; i < slices_.size(); ++i) {
    const double middle = slices_[i].start + slices_[i].duration / 2;
    double waited = 0;
    double duration = 0;
    for (std::size_t j = history_.slice_at(middle - kQueueLag / 2); j <= history_.slice_at(middle + kQueueLag / 2);
         ++j) {
      waited += waits_for_cycles[j];
      duration += slices_[j].duration;
    }
    const History::Slice& report = slices_[history_.slice_at(middle + kQueueLag)];
    if (report.duration > 0 && duration > 0)
      alone_[i].waiting_threads = std::fmax(0.0, report.queued / report.duration - waited / duration);
  }
  spread_compilations();
}

std::vector<double> Contention::collector_demand() const {
  std::vector<double> demand(slices_.size());
  for (const History::CycleCost& cycle : history_.costs) {
    for (std::size_t i = history_.slice_at(cycle.start); i <= history_.slice_at(cycle.end); ++i) {
      const History::Slice& slice = slices_[i];
      const double overlap = std::min(cycle.end, slice.start + slice.duration) - std::max(cycle.start, slice.start);
      // Young cycles may interrupt an old one, and then take its place.
      demand[i] = std::min(demand[i] + std::max(0.0, overlap) * cycle.threads,
                           std::max(demand[i], slice.duration * cycle.threads));
    }
  }
  return demand;
}

double Contention::speed_of(const History::CycleCost& cycle) const {
  double sum = 0;
  const std::size_t first = history_.slice_at(cycle.start);
  const std::size_t last = std::max(first, history_.slice_at(cycle.end));
  for (std::size_t i = first; i <= last; ++i) {
    const double busy = std::fmax(0.0, (slices_[i].program_cpu + slices_[i].neighbour_cpu) / alone_[i].duration);
    sum += std::min(1.0, cores_ / (busy + alone_[i].waiting_threads + cycle.threads));
  }
  return sum / static_cast<double>(last - first + 1);
}

/// The one compiler thread did its work in the slices up to that which reports it.
void Contention::spread_compilations() {
  double unplaced = 0;
  for (std::size_t i = slices_.size(); i-- > 0;) {
    const History::Slice& slice = slices_[i];
    unplaced += slice.compiler_cpu;
    const double placed = std::min({unplaced, slice.duration, slice.program_cpu});
    if (placed <= 0) continue;
    alone_[i].compiler_share = placed / slice.program_cpu;
    unplaced -= placed;
  }
}

}  // namespace lab
