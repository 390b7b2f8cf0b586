#include "runtime/watch/recorder.h"

#include "gc/collector.h"
#include "gc/director/collector_flags.h"
#include "gc/object/slots.h"
#include "runtime/watch/final_walk.h"
#include "vm/gc_binding.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/carrier.h"
#include "vm/threads/fiber.h"
#include "vm/threads/safepoints.h"
#include "vm/vm.h"

namespace runtime {
namespace {

using gc::Address;

// Beyond these a page can be neither read nor stepped through.
constexpr int kMostDrawnObjects = 100;
constexpr std::size_t kMostDrawnLocals = 200;
constexpr int kMostSteps = 20'000;

constexpr std::array<std::string_view, 5> kSourceNames{"root", "object", "remembered", "weak", "finalizer"};

gc::Collector& the_collector() { return vm::heap().collector(); }

std::string_view age_text(const Tracked& object) { return !object.is_old ? "null" : *object.is_old ? "true" : "false"; }

std::string field_members(TrackedObjects::Place place) {
  if (!place.field()) return "";
  return fmt::format(R"(,"holder":{},"field":{})", place.holder->id, place.field() - place.holder->fields.data());
}

}  // namespace

Recorder::Recorder(const std::string& path) : file_(path) {
  file_.write("start", R"(,"collector":{})", json_string(gc::director::collector_name()));
}

template <class... Values>
void Recorder::step(std::string_view kind, fmt::format_string<Values...> members, Values&&... values) {
  if (!is_following_ || last_id_ == kNoObject) return;
  if (++steps_ > kMostSteps) return give_up(fmt::format("it takes more than {} steps", kMostSteps));
  file_.write(kind, members, std::forward<Values>(values)...);
}

void Recorder::give_up(const std::string& why) {
  if (!is_following_.exchange(false)) return;
  file_.write("too_large", R"(,"why":{})", json_string(why));
  vm::start_sampling(*this, PageMap::kStep);
}

void Recorder::finish(vm::Thread& thread) {
  {
    const vm::Stopped stopped(thread);
    Lock lock(mutex);
    if (std::exchange(is_finishing_, true)) return collections_changed_.wait(lock, [&] { return is_finished_; });
    collections_changed_.wait(lock, [&] { return running_collections_ == 0; });
    page_map_.take();
  }
  std::string heap = "null";
  if (is_following_) {
    HeapSnapshot::take(thread, [&](const HeapSnapshot& snapshot) {
      read_paused_locals();
      Lock lock(mutex);
      refresh();
      std::vector<Tracked> drawn;
      for (const Tracked* object : objects_.named()) drawn.push_back(*object);
      is_following_ = false;
      lock.unlock();
      heap = describe_heap(snapshot, drawn);
    });
  }
  const Lock lock(mutex);
  file_.write("exit", R"(,"heap":{})", heap);
  is_finished_ = true;
  collections_changed_.notify_all();
}

void Recorder::record(vm::Thread& thread, vm::Handle /*prepared*/, vm::Object* object, std::size_t size,
                      std::size_t interval) {
  const vm::Class& klass = object->klass();
  const bool is_shown = is_following_ && is_drawn(thread, klass, size);
  std::vector<Local> locals;
  if (is_shown) {
    vm::finish_stack_update(thread, thread);
    vm::thaw_all_stacks(thread);
    locals = read_locals(thread);
  }

  const Lock lock(mutex);
  page_map_.allocated(std::max(size, interval));
  if (!is_following_) return;
  const Address address = vm::address_of(object);
  report_reuse(objects_.remove_within({std::uintptr_t(address), std::uintptr_t(address) + size}));
  if (!is_shown && !is_mirror(object)) return;
  Tracked& tracked = objects_.add({address, size, object->class_word, is_mirror(object)});
  if (!is_shown) return;
  if (++drawn_count_ > kMostDrawnObjects)
    return give_up(fmt::format("it makes more than {} objects of its own", kMostDrawnObjects));
  page_map_.take();
  refresh();
  keep_locals(thread.carrier, locals);
  report_locals();
  introduce("new", tracked, klass, drawn_fields(klass, size), allocation_site(thread));
  refresh();
}

void Recorder::introduce(std::string_view kind, Tracked& object, const vm::Class& klass,
                         const std::vector<DrawnField>& fields, std::string_view site) {
  object.id = ++last_id_;
  object.is_old = the_collector().is_old(object.address);
  std::vector<std::string> items;
  for (const DrawnField& field : fields) {
    object.fields.push_back({field});
    const std::string_view strength = field.is_weak ? "weak" : field.is_reference() ? "strong" : "primitive";
    items.push_back(fmt::format(R"({{"name":{},"kind":"{}"}})", json_string(field.name), strength));
  }
  step(kind, R"(,"id":{},"class":{},"address":{},"bytes":{},"is_old":{},"site":{},"fields":{})", object.id,
       json_string(vm::gc_binding().name_of(klass)), heap_offset(object.address), object.size, age_text(object),
       json_string(site), json_list(items));
}

TrackedObjects::Place Recorder::place_of_store(std::uintptr_t location) {
  const TrackedObjects::Place place = objects_.place_at(location);
  if (!place.holder || !place.holder->is_mirror || place.holder->id != kNoObject) return place;
  vm::Object* mirror = vm::object_at(place.holder->address);
  // The statics come after the fields of Class, which are set first.
  if (place.offset < mirror->klass().fields_end) return place;
  if (const vm::Class& klass = vm::class_of_mirror(mirror); is_program_class(klass))
    introduce("class", *place.holder, klass, drawn_statics(klass), "");
  return place;
}

void Recorder::on_store(gc::Slot& slot, Address previous, Address value) {
  const gc::Barriers declared = the_collector().barriers();
  if (declared.call) the_collector().on_store(slot, previous, value);
  if (!is_following_) return;

  Lock lock(mutex);
  const std::uintptr_t location = vm::to_word(&slot);
  const ObjectId target = objects_.id_of(value);
  std::string text;
  if (place_of_store(location).field() && target == kFoldedObject) {
    lock.unlock();
    text = folded_text(*vm::Thread::current(), vm::object_at(value));
    lock.lock();
  }
  const TrackedObjects::Place place = objects_.place_at(location);
  TrackedField* field = place.field();
  const ObjectId lost = field ? std::exchange(field->target, target) : objects_.id_of(previous);
  if (field) field->markings_at_store = markings_;
  // A card shows which of the JDK's objects a field holds, but a static shows only that it holds one.
  const bool is_on_card = field && !place.holder->is_mirror;
  const bool has_changed = field && (target != lost || (target == kFoldedObject && is_on_card));
  if (target <= kNoObject && lost <= kNoObject && !has_changed) return;
  const std::string members = field_members(place);
  refresh();
  step("store", R"({},"to":{},"lost":{},"text":{},"barrier":"{}")", members, target, lost, json_string(text),
       declared.cards  ? "card"
       : declared.call ? "call"
                       : "");
}

void Recorder::barrier_fired(const Barrier& barrier) {
  const Lock lock(mutex);
  if (!is_following_) return;
  const ObjectId target = objects_.id_of(barrier.object);
  // The walk at the end loads every slot, which is no doing of the program's.
  if (is_finishing_) return;
  const std::string members = field_members(objects_.place_at(barrier.location));
  if (members.empty() && target <= kNoObject) return;
  step("barrier", R"({},"is_store":{},"to":{},"has_healed":{},"has_marked":{},"has_remembered":{})", members,
       barrier.is_store, target, barrier.has_healed, barrier.has_marked, barrier.has_remembered);
}

void Recorder::collection_began(std::string_view title) {
  Lock lock(mutex);
  if (running_collections_ == 0) {
    collections_changed_.wait(lock, [&] { return is_finished_ || !is_finishing_; });
    folded_scans_ = 0;
  }
  ++running_collections_;
  step("collection", R"(,"title":{})", json_string(title));
}

void Recorder::collection_ended() {
  const Lock lock(mutex);
  --running_collections_;
  collections_changed_.notify_all();
  step("collected", R"(,"folded_scans":{})", folded_scans_);
}

void Recorder::phase_began(std::string_view name, bool is_pause) {
  if (is_pause && is_following_) read_paused_locals();
  const Lock lock(mutex);
  if (is_pause) page_map_.phase_changed();
  refresh();
  step("phase", R"(,"name":{},"is_pause":{})", json_string(name), is_pause);
}

void Recorder::phase_ended() {
  const Lock lock(mutex);
  if (is_following_) objects_.end_pause();
  refresh();
  is_following_&& last_id_ != kNoObject ? page_map_.take() : page_map_.phase_changed();
}

void Recorder::marking_began(support::FunctionRef<bool(Address)> is_judged) {
  const Lock lock(mutex);
  if (!is_following_) return;
  std::vector<ObjectId> ids;
  for (const Tracked* object : objects_.named())
    if (!object->is_mirror && is_judged(object->address)) ids.push_back(object->id);
  ++markings_;
  step("marking", R"(,"ids":{})", json_list(ids));
}

void Recorder::partial_marking_began() {
  const Lock lock(mutex);
  are_deaths_known_ = false;
  step("partial", "");
  marking_began([](Address) { return true; });
}

void Recorder::scanning(Address object) {
  const Lock lock(mutex);
  const ObjectId id = objects_.id_of(object);
  if (id > kNoObject) return step("scanning", R"(,"id":{},"folded_scans":{})", id, folded_scans_);
  ++folded_scans_;
}

void Recorder::scanned(Address object) {
  const Lock lock(mutex);
  if (const ObjectId id = objects_.id_of(object); id > kNoObject) step("scanned", R"(,"id":{})", id);
}

std::string Recorder::place_members(std::uintptr_t location, ObjectId target) {
  for (const DrawnLocal& local : locals_)
    if (local.location == location && local.target == target)
      return fmt::format(R"(,"local":{})", &local - locals_.data());
  return field_members(objects_.place_holding(location, target));
}

void Recorder::followed(Source source, std::uintptr_t location, Address object) {
  const Lock lock(mutex);
  if (const ObjectId target = objects_.id_of(object); target > kNoObject)
    step("follow", R"({},"to":{},"source":"{}","folded_scans":{})", place_members(location, target), target,
         kSourceNames[std::size_t(source)], folded_scans_);
}

void Recorder::weak_slots_processed() {
  const Lock lock(mutex);
  if (!is_following_) return;
  for (Tracked* holder : objects_.named()) {
    for (TrackedField& field : holder->fields) {
      // A store since the marking began may not have landed yet, and its object is alive anyway.
      if (!field.is_weak || field.target == kNoObject || field.markings_at_store == markings_) continue;
      if (!gc::is_null(gc::slot_at(holder->contents(), field.offset))) continue;
      step("clear", R"({},"folded_scans":{})", field_members({holder, field.offset}), folded_scans_);
      field.target = kNoObject;
    }
  }
}

void Recorder::judged(support::FunctionRef<Fate(Address)> fate_of) {
  const Lock lock(mutex);
  if (!is_following_) return;
  are_deaths_known_ = true;
  const std::vector<ObjectId> dead =
      objects_.remove_if([&](const Tracked& object) { return fate_of(object.address) == Fate::dead; });
  std::vector<ObjectId> live;
  for (const Tracked* object : objects_.named())
    if (fate_of(object->address) == Fate::live) live.push_back(object->id);
  step("judged", R"(,"dead":{},"live":{},"folded_scans":{})", json_list(dead), json_list(live), folded_scans_);
}

void Recorder::forwarded(std::uintptr_t location, Address from, Address to, bool is_copied) {
  const Lock lock(mutex);
  Tracked* object = is_following_ ? objects_.at(from) : nullptr;
  if (!object) return;
  if (object->new_address == Address::null) {
    objects_.forward(*object, to, is_copied);
    report_move(*object, to, is_copied ? "copied" : "planned");
  }
  if (location != 0 && !object->is_mirror) report_update(location, object->id, to);
}

void Recorder::relocated(Address from, Address to) {
  Tracked* object = is_following_ ? objects_.at(from) : nullptr;
  if (!object) return;
  objects_.relocate(*object, to);
  report_move(*object, to, vm::Thread::current() ? "by_program" : "by_worker");
}

void Recorder::healed(std::uintptr_t location, Address object) {
  const Lock lock(mutex);
  if (const ObjectId target = objects_.id_of(object); target > kNoObject) report_update(location, target, object);
}

void Recorder::report_move(Tracked& object, Address to, std::string_view how) {
  if (object.id == kNoObject) return;
  if (!object.is_mirror) page_map_.take();
  // A collector that slides objects has yet to put this one there.
  if (how != "planned") object.is_old = the_collector().is_old(to);
  step("move", R"(,"id":{},"address":{},"how":"{}","is_old":{})", object.id, heap_offset(to), how, age_text(object));
}

void Recorder::report_update(std::uintptr_t location, ObjectId target, Address address) {
  const std::string members = place_members(location, target);
  for (DrawnLocal& local : locals_)
    if (local.location == location && local.target == target) local.object = address;
  if (!members.empty()) step("update", R"({},"to":{})", members, target);
}

void Recorder::report_reuse(const std::vector<ObjectId>& ids) {
  if (!ids.empty()) step("reused", R"(,"ids":{})", json_list(ids));
}

void Recorder::refresh() {
  if (!is_following_ || last_id_ == kNoObject) return;
  if (!are_deaths_known_)
    report_reuse(objects_.remove_if(
        [](const Tracked& object) { return vm::object_at(object.address)->class_word != object.class_word; }));
  const gc::CardTable* cards = the_collector().card_table();
  std::vector<ObjectId> promoted;
  for (Tracked* object : objects_.named()) {
    const std::optional<bool> is_old = the_collector().is_old(object->address);
    if (is_old == true && std::exchange(object->is_old, true) != true) promoted.push_back(object->id);
    if (object->is_mirror) continue;
    std::vector<std::string> texts;
    bool is_dirty = false;
    for (const TrackedField& field : object->fields) {
      texts.push_back(json_string(field.is_reference() ? "" : primitive_text(object->address, field)));
      // Nobody reads a young object's card.
      is_dirty |= cards && is_old != false && cards->is_dirty(std::uintptr_t(object->address) + field.offset);
    }
    if (std::string values = fmt::format(R"(,"texts":{},"is_dirty":{})", json_list(texts), is_dirty);
        values != object->values)
      step("values", R"(,"id":{}{})", object->id, object->values = std::move(values));
  }
  if (!promoted.empty()) step("promoted", R"(,"ids":{})", json_list(promoted));
}

void Recorder::read_paused_locals() {
  std::vector<std::pair<const vm::Carrier*, std::vector<Local>>> stacks;
  vm::for_each_paused_thread([&](vm::Thread& active) {
    bring_up_to_date(active);
    stacks.emplace_back(active.carrier, read_locals(active));
  });
  const Lock lock(mutex);
  locals_.clear();
  for (const auto& [carrier, locals] : stacks) keep_locals(carrier, locals);
  report_locals();
}

void Recorder::keep_locals(const vm::Carrier* carrier, const std::vector<Local>& locals) {
  std::erase_if(locals_, [&](const DrawnLocal& local) { return local.carrier == carrier; });
  for (const Local& local : locals)
    if (const ObjectId target = objects_.id_of(local.object); target > kNoObject)
      locals_.push_back({local, carrier, target});
  if (locals_.size() > kMostDrawnLocals)
    give_up(fmt::format("more than {} local variables hold its objects at once", kMostDrawnLocals));
}

void Recorder::report_locals() {
  std::vector<std::string> items;
  items.reserve(locals_.size());
  for (const DrawnLocal& local : locals_)
    items.push_back(fmt::format(R"({{"name":{},"method":{},"thread":{},"to":{},"address":{}}})",
                                json_string(local.name), json_string(local.method), json_string(local.thread),
                                local.target, heap_offset(local.object)));
  step("locals", R"(,"locals":{})", json_list(items));
}

}  // namespace runtime
