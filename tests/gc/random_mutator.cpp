#include "tests/gc/random_mutator.h"

#include <algorithm>
#include <thread>

#include "support/fatal.h"

namespace gc::test {
namespace {

constexpr std::size_t kLocals = 200;
constexpr std::size_t kFinalizers = 4;
/// A graph that has outgrown this is dropped, so that no seed can fill the heap.
constexpr std::size_t kMostBytes = 1 << 19;

/// Arrays have no identity field, but the four bytes after their length are free.
std::uint32_t& identity(Address object) { return field_at<std::uint32_t>(object, 12); }

}  // namespace

RandomMutator::RandomMutator(Thread& thread, const ReferenceLibrary& library, Slot& shared, std::uint64_t seed)
    : thread_(thread), library_(library), shared_(shared), seed_(seed), random_(seed) {
  for (std::size_t i = 0; i < kLocals; ++i) locals_.push_back({thread.hold()});
  // A resurrection excuses cleared weak slots, so half of the mutators do without.
  for (std::size_t i = 0; i < kFinalizers * (seed % 2); ++i) finalizers_.push_back({thread.hold()});
}

std::size_t RandomMutator::edge_count(const Shape& shape) {
  if (shape.kind == ShapeKind::primitive_array) return 0;
  return shape.is_reference() ? 1 : 4;
}

Slot& RandomMutator::edge(Address object, std::size_t index) {
  if (shape_of(object).is_array()) return element(object, (array_length(object) - 1) * index / 3);
  return slot_at(object, kLeft + index * sizeof(Slot));
}

bool RandomMutator::is_weak_edge(const Shape& shape, std::size_t index) {
  return shape.is_reference() || (&shape == &shapes().node && index == 3);
}

void RandomMutator::step() {
  thread_.poll();
  const std::size_t dice = below(100);
  Local& local = any_local();
  if (dice < 15) return create(local);
  if (dice < 17) return clone(any_local(), local);
  if (dice < 50) return link(local, any_local());
  if (dice < 89) return walk(any_local(), local);
  if (dice < 90) return finalize(local);
  if (dice < 95) return trade();
  if (dice < 98) return increment();
  if (dice == 98 && below(50) == 0) park();
  if (dice == 98) library_.run_handler(thread_);
  if (dice == 99) thread_.allocate(shapes().bytes, std::uint32_t(below(20'000)));
}

void RandomMutator::create(Local& local) {
  const std::size_t dice = below(1000);
  const bool is_huge = below(1000) == 0;
  const Local& target = any_local();
  Shadow shadow{.intact_at = resurrections_};
  Address object{};
  if (dice < 700) {
    object = new_node(thread_, 0);
  } else if (dice < 800) {
    const std::array kinds{&shapes().soft, &shapes().weak, &shapes().phantom};
    // Unlike Java this reads phantom referents, which could reveal an object that awaits its finalizer.
    object = library_.make(thread_, *kinds[below(finalizers_.empty() ? 3 : 2)], target.object, below(2) == 0);
    shadow.edges[0] = target.id;
  } else if (dice < 900) {
    object = thread_.allocate(shapes().array, std::uint32_t(4 + below(is_huge ? 60'000 : dice == 800 ? 2000 : 20)));
  } else {
    object = new_filled_bytes(thread_, std::uint32_t(below(is_huge ? 500'000 : 300)), std::uint8_t(shadows_.size()));
  }
  if (!got(object)) return;
  shadow.shape = &shape_of(object);
  local.object = object;
  local.id = identity(object) = std::uint32_t(shadows_.size());
  shadows_.push_back(shadow);
}

void RandomMutator::clone(const Local& source, Local& local) {
  const Shadow shadow = shadows_[source.id];
  if (source.id == 0 || edge_count(*shadow.shape) != 4 || size_of(source.object) > kMostBytes / 100) return;
  const Address copy = thread_.allocate(*shadow.shape, shadow.shape->is_array() ? array_length(source.object) : 0);
  if (!got(copy)) return;
  if (shadow.shape->is_array() && below(2) == 0) {
    copy_slots(thread_, &element(source.object, 0), &element(copy, 0), array_length(copy));
  } else {
    copy_contents(thread_, source.object, copy);
  }
  local.object = copy;
  local.id = identity(copy) = std::uint32_t(shadows_.size());
  shadows_.push_back(shadow);
}

void RandomMutator::link(const Local& holder, const Local& value) {
  Shadow& shadow = shadows_[holder.id];
  if (holder.id == 0 || edge_count(*shadow.shape) != 4) return;
  const std::size_t index = below(4);
  Slot& slot = edge(holder.object, index);
  const std::size_t dice = below(10);
  if (dice == 0) {
    Address expected{};
    read_edge(holder.object, holder.id, index, expected);
    require(compare_and_exchange(thread_, slot, expected, value.object) == expected, "an uncontended exchange failed");
  } else if (dice == 1) {
    const Address previous = exchange(thread_, slot, value.object);
    if (previous != Address::null || !is_weak_edge(*shadow.shape, index)) check_identity(previous, shadow.edges[index]);
  } else {
    store(thread_, slot, value.object);
  }
  shadow.edges[index] = value.id;
  if (is_weak_edge(*shadow.shape, index)) shadow.intact_at = resurrections_;
}

void RandomMutator::walk(const Local& from, Local& to) {
  Address object = from.object;
  Id id = from.id;
  for (std::size_t steps = below(6); steps > 0 && id != 0 && edge_count(*shadows_[id].shape) > 0; --steps) {
    Address next{};
    const Id next_id = read_edge(object, id, below(edge_count(*shadows_[id].shape)), next);
    if (next_id == 0) break;
    object = next;
    id = next_id;
  }
  // Mostly the result is dropped, or the locals would soon all hold the same object.
  if (below(4) != 0) return;
  to.object = object;
  to.id = id;
}

RandomMutator::Id RandomMutator::read_edge(Address holder, Id holder_id, std::size_t index, Address& value) {
  Shadow& shadow = shadows_[holder_id];
  Id& id = shadow.edges[index];
  value = load(thread_, edge(holder, index));
  if (id != 0 && is_weak_edge(*shadow.shape, index)) {
    const bool may_have_come_back = std::exchange(shadow.intact_at, resurrections_) != resurrections_;
    if (value == Address::null) {
      require(may_have_come_back || !is_local(id), "a weak slot lost an object that is held strongly");
      id = 0;
    }
  }
  check_identity(value, id);
  return id;
}

bool RandomMutator::is_local(Id id) const {
  return std::any_of(locals_.begin(), locals_.end(), [&](const Local& local) { return local.id == id; });
}

/// Gives the local's object a finalizer, or runs one that is due, which brings its object back into the local.
void RandomMutator::finalize(Local& local) {
  if (finalizers_.empty()) return;
  Local& finalizer = finalizers_[below(finalizers_.size())];
  if (finalizer.id == 0) {
    finalizer.object = library_.make(thread_, shapes().final, local.object, true);
    finalizer.id = got(finalizer.object) ? local.id : 0;
  } else if (!library_.has_queue(thread_, finalizer.object)) {
    local.object = get(thread_, finalizer.object, kReferent);
    local.id = std::exchange(finalizer.id, 0);
    check_identity(local.object, local.id);
    clear_referent(thread_, slot_at(finalizer.object, kReferent));
    ++resurrections_;
  }
}

/// As a fiber does: its references wait in an array, which it keeps for the next time.
void RandomMutator::park() {
  if (parked_ == Address::null) parked_ = thread_.allocate(shapes().array, kLocals);
  if (!got(parked_)) return;
  for (std::size_t i = 0; i < kLocals; ++i)
    store(thread_, element(parked_, i), std::exchange(locals_[i].object, Address::null));
  thread_.blocked([&] { std::this_thread::sleep_for(std::chrono::microseconds(below(300))); });
  for (std::size_t i = 0; i < kLocals; ++i) {
    locals_[i].object = load(thread_, element(parked_, i));
    store(thread_, element(parked_, i), Address::null);
  }
}

void RandomMutator::fill_heap() {
  for (;;) {
    const Address next = thread_.allocate(shapes().array, std::uint32_t(1 + below(below(20) == 0 ? 100'000 : 4000)));
    if (next == Address::null) break;
    store(thread_, element(next, 0), std::exchange(ballast_, next));
  }
  for (int i = 0; i < 20; ++i) step();
  ballast_ = Address::null;
}

void RandomMutator::trade() {
  const std::size_t index = 1 + below(kSharedLength - 1);
  const auto fill = std::uint8_t(below(256));
  const Address offered = new_filled_bytes(thread_, 24, fill);
  if (!got(offered)) return;
  identity(offered) = fill;
  Slot& slot = element(load(thread_, shared_), index);
  const Address seen = below(2) == 0 ? exchange(thread_, slot, offered) : load(thread_, slot);
  require(seen == Address::null || is_filled_with(seen, std::uint8_t(identity(seen))), "a shared object is damaged");
}

void RandomMutator::increment() {
  const Address successor = new_node(thread_, 0);
  if (!got(successor)) return;
  Slot& counter = element(load(thread_, shared_), 0);
  const Address seen = load(thread_, counter);
  id_of(successor) = id_of(seen) + 1;
  increments_ += compare_and_exchange(thread_, counter, seen, successor) == seen;
}

void RandomMutator::check_everything() {
  std::vector<bool> is_checked(shadows_.size());
  std::vector<std::pair<Address, Id>> unchecked;
  for (const Local& local : locals_) unchecked.emplace_back(local.object, local.id);
  std::size_t bytes = 0;
  while (!unchecked.empty()) {
    const auto [object, id] = unchecked.back();
    unchecked.pop_back();
    check_identity(object, id);
    if (id == 0 || is_checked[id]) continue;
    is_checked[id] = true;
    bytes += size_of(object);
    if (shadows_[id].shape == &shapes().bytes) require(is_filled_with(object, std::uint8_t(id)), "an array is damaged");
    for (std::size_t index = 0; index < edge_count(*shadows_[id].shape); ++index) {
      Address value{};
      const Id value_id = read_edge(object, id, index, value);
      unchecked.emplace_back(value, value_id);
    }
  }
  if (bytes <= kMostBytes) return;
  for (Local& local : locals_) {
    local.object = Address::null;
    local.id = 0;
  }
}

bool RandomMutator::got(Address allocated) const {
  require(allocated != Address::null || expects_full_heap, "the heap was exhausted");
  return allocated != Address::null;
}

void RandomMutator::check_identity(Address object, Id id) const {
  require((object == Address::null) == (id == 0), "a slot and its shadow differ in being null");
  if (id != 0)
    require(identity(object) == id && &shape_of(object) == shadows_[id].shape, "a slot holds the wrong object");
}

void RandomMutator::require(bool holds, std::string_view problem) const {
  if (!holds) support::fatal("random mutator with seed {}: {}", seed_, problem);
}

}  // namespace gc::test
