#include "tests/gc/objects.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "support/fatal.h"

namespace gc::test {
namespace {

constexpr std::array kNodeSlots{kLeft, kRight, kExtra};
constexpr std::array kNodeWeakSlots{kWeak};
constexpr std::array kReferenceSlots{kQueue, kNext, kDiscovered};

Shape reference_shape(ShapeKind kind) {
  return {.fixed_size = kTimestamp + 8, .kind = kind, .special_offset = kReferent, .strong_slots = kReferenceSlots};
}

const Shapes* make_shapes() {
  void* memory = mmap(nullptr, sizeof(Shapes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  support::check(memory != MAP_FAILED, "there is memory below 2 GiB");
  return new (memory) Shapes{
      .node = {.fixed_size = kWeak + 8, .strong_slots = kNodeSlots, .weak_slots = kNodeWeakSlots},
      .bytes = {.fixed_size = kFirstElement, .kind = ShapeKind::primitive_array},
      .array = {.fixed_size = kFirstElement, .kind = ShapeKind::reference_array, .element_shift = 3},
      .mirror = {.fixed_size = kWeak + 8, .kind = ShapeKind::self_describing, .special_offset = kId},
      .soft = reference_shape(ShapeKind::soft_reference),
      .weak = reference_shape(ShapeKind::weak_reference),
      .final = reference_shape(ShapeKind::final_reference),
      .phantom = reference_shape(ShapeKind::phantom_reference),
  };
}

}  // namespace

const Shapes& shapes() {
  static const Shapes* const shapes = make_shapes();
  return *shapes;
}

Address new_node(Thread& thread, std::int64_t id) {
  const Address node = thread.allocate(shapes().node);
  if (node != Address::null) id_of(node) = id;
  return node;
}

Address prepend_node(Thread& thread, Address& list, std::int64_t id) {
  const Address node = new_node(thread, id);
  if (node == Address::null) return node;
  put(thread, node, kLeft, list);
  return list = node;
}

Address new_filled_bytes(Thread& thread, std::uint32_t length, std::uint8_t fill) {
  const Address bytes = thread.allocate(shapes().bytes, length);
  if (bytes != Address::null) std::memset(&field_at<char>(bytes, kFirstElement), fill, length);
  return bytes;
}

bool is_filled_with(Address bytes, std::uint8_t fill) {
  const auto* data = &field_at<std::uint8_t>(bytes, kFirstElement);
  const std::uint32_t length = array_length(bytes);
  return length == 0 || (data[0] == fill && std::memcmp(data, data + 1, length - 1) == 0);
}

// The null queue's identity doubles as SoftReference.clock.
ReferenceLibrary::ReferenceLibrary(Thread& thread)
    : null_queue_(thread.vm.roots().add(thread, new_node(thread, 0))),
      queue_(thread.vm.roots().add(thread, new_node(thread, 0))) {
  thread.vm.heap().enable_references(thread, {.referent_offset = kReferent,
                                              .queue_offset = kQueue,
                                              .next_offset = kNext,
                                              .discovered_offset = kDiscovered,
                                              .timestamp_offset = kTimestamp,
                                              .null_queue = null_queue_,
                                              .clock_holder = null_queue_,
                                              .clock_offset = kId});
}

Address ReferenceLibrary::make(Thread& thread, const Shape& shape, const Address& referent, bool has_queue,
                               std::int64_t id) const {
  const Address reference = thread.allocate(shape);
  if (reference == Address::null) return reference;
  id_of(reference) = id;
  put(thread, reference, kReferent, referent);
  put(thread, reference, kQueue, load(thread, has_queue ? *queue_ : *null_queue_));
  field_at<std::atomic<std::int64_t>>(reference, kTimestamp) =
      field_at<std::atomic<std::int64_t>>(load(thread, *null_queue_), kId).load();
  return reference;
}

bool ReferenceLibrary::deliver(Thread& thread, Address reference) const {
  const Address no_queue = load(thread, *null_queue_);
  const Address queue = exchange(thread, slot_at(reference, kQueue), no_queue);
  support::check(queue != Address::null, "a pending reference has been constructed");
  return queue != no_queue;
}

bool ReferenceLibrary::has_queue(Thread& thread, Address reference) const {
  return get(thread, reference, kQueue) != load(thread, *null_queue_);
}

std::vector<std::int64_t> ReferenceLibrary::run_handler(Thread& thread) const {
  std::vector<std::int64_t> ids;
  for (Address reference = thread.vm.heap().take_pending_references(thread); reference != Address::null;
       reference = exchange(thread, slot_at(reference, kDiscovered), Address::null)) {
    if (deliver(thread, reference)) ids.push_back(id_of(reference));
  }
  std::sort(ids.begin(), ids.end());
  return ids;
}

}  // namespace gc::test
