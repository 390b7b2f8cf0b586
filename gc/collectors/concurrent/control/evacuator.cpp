#include "gc/collectors/concurrent/control/evacuator.h"

#include "gc/collectors/concurrent/control/verifier.h"
#include "gc/collectors/concurrent/relocation/page_choice.h"
#include "support/log.h"

namespace gc::concurrent {
namespace {

using support::Bytes;

const support::Log reloc_log{"gc", "reloc"};

Bytes live_in(const Page& page) { return Bytes{page.live_bytes.load(std::memory_order_relaxed)}; }

}  // namespace

void Evacuator::drop_tables(Phases& cycle) {
  cycle.concurrent("Concurrent Reset Relocation Set", [&] { relocator_.drop_tables(cycle.generation); });
}

std::vector<Page*> Evacuator::select(Phases& cycle, std::vector<Page*> judged, std::optional<double> limit,
                                     int threshold) {
  const bool is_young = cycle.generation == Generation::young;
  if (is_young) reloc_log.info("{} Using tenuring threshold: {}", cycle.log_prefix, threshold);
  const auto new_age = [&](const Page& page) {
    return page.label().age >= threshold ? kOldAge : Age(page.label().age + 1);
  };

  const PageChoice choice = choose_pages(std::move(judged), limit, settings_.stress || cycle.order.move_all);
  for (Page* page : choice.empty) {
    cycle.result.reclaimed += Bytes{page->size};
    free_page(*page);
  }
  Bytes to_copy;
  for (const Page* page : choice.moving) {
    to_copy += live_in(*page);
    cycle.result.reclaimed += Bytes{kPageSize} - live_in(*page);
    if (is_young && new_age(*page) == kOldAge) cycle.result.promoted += live_in(*page);
  }
  install_tables(cycle, choice.moving, new_age);
  reloc_log.info("{} Pages: {} empty, {} selected, {} staying; Relocated: {}M", cycle.log_prefix, choice.empty.size(),
                 choice.moving.size(), choice.staying.size(), to_copy.count() >> 20);

  std::vector<Page*> promoted;
  for (Page* page : choice.staying) {
    // Before the pause, so that every store after it finds the page old.
    if (is_young) pages_.relabel(*page, new_age(*page));
    if (is_young && page->is_old()) {
      promoted.push_back(page);
      cycle.result.promoted += live_in(*page);
    } else {
      marks_.clear(*page);
    }
  }
  return promoted;
}

void Evacuator::install_tables(Phases& cycle, const std::vector<Page*>& moving,
                               support::FunctionRef<Age(const Page&)> new_age) {
  std::vector<std::unique_ptr<Forwarding>> tables(moving.size());
  Dealer dealer(tables.size());
  cycle.in_parallel([&] {
    dealer.deal([&](std::size_t i) {
      tables[i] = std::make_unique<Forwarding>(*moving[i], marks_, new_age(*moving[i]));
      marks_.clear(*moving[i]);
    });
  });
  relocator_.install(cycle.generation, std::move(tables));
}

void Evacuator::flip(Phases& young_cycle, bool with_old) {
  critical_gate_.close();
  young_cycle.pause(
      "Pause Relocate Start", with_old ? "ZRelocateStartYoungAndOld" : "ZRelocateStartYoung",
      [&] {
        palette_.flip_young();
        if (with_old) palette_.flip_old();
      },
      [] {});
  critical_gate_.open();
}

void Evacuator::evacuate(Phases& cycle) {
  const auto tables = relocator_.tables(cycle.generation);
  Dealer dealer(tables.size());
  cycle.in_parallel([&] {
    dealer.deal([&](std::size_t i) {
      if (relocator_.evacuate(*tables[i]) == Relocator::Outcome::emptied) free_page(tables[i]->page());
    });
  });
}

void Evacuator::remember_slots_in(Phases& cycle, const std::vector<Page*>& promoted) {
  Dealer dealer(promoted.size());
  cycle.in_parallel([&] {
    dealer.deal([&](std::size_t i) {
      marks_.for_each_marked(*promoted[i], [&](Address object) { relocator_.remember_slots_of(object); });
      marks_.clear(*promoted[i]);
    });
  });
}

void Evacuator::free_page(Page& page) {
  if (settings_.verify) poison(page);
  remembered_.forget(page);
  allocator_.free(page);
  stalls_.memory_freed();
}

}  // namespace gc::concurrent
