/// Deferred, coalescing reference counting, with a backup trace for cycles.
///
///   minivm -XX:Collector=examples/collectors/reference_counting.cpp Main
///
/// Counts change only in a partial collection, which makes up for all that happened since the last:
///
/// - Deferred (Deutsch and Bobrow, CACM 1976): the roots are counted then, and uncounted the next time.
/// - Coalescing (Levanoni and Petrank, OOPSLA 2001): of all the values that a slot held, only the first and the last
///   matter, so the barrier logs a slot once.
/// - New objects are born dead (Shahriyar, Blackburn and Frampton, ISMM 2012): one is counted, with its slots, only
///   when something first holds it. Most are never touched.
///
/// Weak slots count like any other. They, cycles and counts that have stuck wait for a whole collection, which traces
/// the heap and counts afresh.
#include <mutex>
#include <utility>

#include "gc/stw/kit.h"

namespace {

using namespace gc;

class ReferenceCounting final : public StopTheWorld {
public:
  explicit ReferenceCounting(Services& services)
      : StopTheWorld(services, {.barriers = {.call = true}, .collects_partly = true}) {}

private:
  static constexpr std::uint8_t kStuck = 255;

  struct Logged {
    Slot* slot;
    Address first_value;
  };

  Span allocate(std::size_t least, std::size_t wanted) override { return space_.allocate(least, wanted, counted_); }
  std::size_t used() const override { return space_.used(); }

  /// Each thread reads `previous` before it gets here, and stores after. So the one that sets the bit has the first.
  void on_store(Slot& slot, Address previous, Address /*value*/) override {
    const auto address = reinterpret_cast<std::uintptr_t>(&slot);
    if (!counted_.is_marked(Address{address}) || !is_logged_.set(address)) return;
    const std::lock_guard lock(log_mutex_);
    log_.push_back({&slot, previous});
  }

  void collect(Collection& c) override {
    c.is_whole() ? trace_and_recount(c) : apply_log(c);
    for (const Logged& entry : std::exchange(log_, {})) is_logged_.unset(reinterpret_cast<std::uintptr_t>(entry.slot));
    space_.start_sweeping(counted_);
  }

  /// All increments come first, or a count could touch zero on its way.
  void apply_log(Collection& c) {
    std::vector<Address> lost = std::exchange(counted_roots_, {});
    c.for_each_root([&](Edge root) {
      counted_roots_.push_back(root.get());
      work_.push(root.get());
    });
    for (const auto [slot, first_value] : log_) {
      if (const Address last_value = c.edge_at(*slot).get(); last_value != Address::null) work_.push(last_value);
      if (first_value != Address::null) lost.push_back(first_value);
    }
    increment_all(c);
    for (const Address object : lost) work_.push(object);
    decrement_all(c);
  }

  void increment_all(Collection& c) {
    while (!work_.is_empty()) {
      const Address object = work_.pop();
      if (counted_.mark(object)) {
        counts_[object] = 0;
        push_children(c, object);
      }
      increment(object);
    }
  }

  void decrement_all(Collection& c) {
    while (!work_.is_empty()) {
      const Address object = work_.pop();
      if (counts_[object] == kStuck || --counts_[object] > 0) continue;
      push_children(c, object);
      counted_.unmark(object);
    }
  }

  void increment(Address object) { counts_[object] += counts_[object] != kStuck; }

  void push_children(Collection& c, Address object) {
    c.for_each_slot_in(object, extent_of(object), [&](Edge edge) { work_.push(edge.get()); });
  }

  void trace_and_recount(Collection& c) {
    space_.for_each_span([&](Span span) { counted_.clear(span); });
    const auto trace = [&](Edge start) {
      for (work_.push(start.get()); !work_.is_empty();) {
        const Address object = work_.pop();
        if (!counted_.mark(object)) continue;
        counts_[object] = 0;
        c.for_each_edge(object, [&](Edge edge) { work_.push(edge.get()); });
      }
    };
    c.for_each_root(trace);
    c.process_references([&](Address object) { return counted_.is_marked(object); }, trace);

    counted_roots_.clear();
    c.for_each_root([&](Edge root) {
      counted_roots_.push_back(root.get());
      increment(root.get());
    });
    space_.for_each_span([&](Span span) {
      counted_.for_each_marked(
          span, [&](Address object) { c.for_each_edge(object, [&](Edge edge) { increment(edge.get()); }); });
    });
  }

  FreeListSpace space_{arena()};
  /// The objects that have a count. All other memory is free, or holds new objects.
  MarkBits counted_{arena().range()};
  SideTable<std::uint8_t, kObjectAlignment> counts_{arena().range()};
  std::vector<Address> counted_roots_;
  WorkList work_;

  SideBitmap is_logged_{arena().range().start, arena().range().size()};
  std::mutex log_mutex_;
  std::vector<Logged> log_;
};

const RegisterCollector<ReferenceCounting> kind{"reference-counting"};

}  // namespace
