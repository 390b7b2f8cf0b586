#include "gc/stw/stop_the_world.h"

#include "gc/parts/services.h"
#include "gc/stw/driver.h"

namespace gc {

/// The parts behind the base, each after those that it is given.
struct StopTheWorld::Machinery {
  Machinery(StopTheWorld& collector, Services& s)
      : threads(s.threads),
        director(s.director),
        pretouched(s.settings.pretouch ? s.settings.heap.initial_heap.count() : 0),
        roots(s.vm, s.roots, (collector.barriers() | s.settings.added_barriers).address_shift()),
        verifier(s.settings.verify
                     ? std::make_unique<CollectionVerifier>(s.vm, roots, collector.arena_, collector.card_table())
                     : nullptr),
        allocator(
            s.settings, collector.declaration_, collector.arena_, s.director, s.delays, verifier.get(),
            [&collector](std::size_t least, std::size_t wanted) { return collector.allocate(least, wanted); },
            [&collector] { return collector.used(); }, [&collector] { return collector.used_by_old(); }),
        pause(s.vm, s.log, s.critical_gate, s.library, collector.arena_, roots, allocator, verifier.get(),
              [&collector](Collection& collection) { collector.collect(collection); }),
        driver(s.settings, collector.declaration_, s.log, s.director, s.full_requests, allocator, pause) {}

  CollectorThreads& threads;
  LiveDirector& director;
  const std::size_t pretouched;
  Roots roots;
  std::unique_ptr<CollectionVerifier> verifier;
  Allocator allocator;
  Pause pause;
  Driver driver;
};

StopTheWorld::StopTheWorld(Services& services, Declaration declaration)
    : declaration_(declaration), arena_(services.settings.heap.max_heap.count()) {
  if (declaration.barriers.cards) cards_.emplace(arena_.range());
  machinery_ = std::make_unique<Machinery>(*this, services);
}

StopTheWorld::~StopTheWorld() = default;

std::size_t StopTheWorld::target() const { return machinery_->allocator.target(); }

void StopTheWorld::start() {
  arena_.pretouch(machinery_->pretouched);
  machinery_->director.start(machinery_->driver);
  machinery_->director.decide_now();
  machinery_->allocator.follow_target();
  machinery_->threads.start("gc", [this] { machinery_->driver.run(); });
}

void StopTheWorld::stop() { machinery_->allocator.stop(); }

Address StopTheWorld::allocate_slow(Mutator& mutator, std::size_t size) {
  return machinery_->allocator.allocate(mutator, size);
}

void StopTheWorld::full_collection_requested() { machinery_->allocator.wake(); }

bool StopTheWorld::has_pending_references() const { return !machinery_->roots.pending.is_empty(); }

void StopTheWorld::wait_for_pending_references() { machinery_->roots.pending.wait(); }

Address StopTheWorld::take_pending_references(Mutator& mutator) { return machinery_->roots.pending.take(mutator); }

HeapUsage StopTheWorld::usage() const { return machinery_->allocator.usage(); }

}  // namespace gc
