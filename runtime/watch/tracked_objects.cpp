#include "runtime/watch/tracked_objects.h"

#include <algorithm>
#include <utility>

namespace runtime {
namespace {

Tracked& tracked_in(Tracked& object) { return object; }
Tracked& tracked_in(Tracked* object) { return *object; }

TrackedObjects::Place place_in(auto& objects, std::uintptr_t location) {
  const auto above = objects.upper_bound(gc::Address{location});
  if (above == objects.begin()) return {};
  auto& [start, object] = *std::prev(above);
  const std::size_t offset = location - std::uintptr_t(start);
  return offset < tracked_in(object).size ? TrackedObjects::Place{&tracked_in(object), offset}
                                          : TrackedObjects::Place{};
}

}  // namespace

TrackedField* TrackedObjects::Place::field() const {
  if (!holder) return nullptr;
  const auto found = std::ranges::find(holder->fields, offset, &TrackedField::offset);
  return found == holder->fields.end() ? nullptr : &*found;
}

Tracked& TrackedObjects::add(const Tracked& object) { return by_address_[object.address] = object; }

std::vector<ObjectId> TrackedObjects::remove_if(support::FunctionRef<bool(const Tracked&)> is_gone) {
  std::vector<ObjectId> ids;
  std::erase_if(by_address_, [&](const auto& entry) {
    const Tracked& object = entry.second;
    if (!is_gone(object)) return false;
    by_new_address_.erase(object.new_address);
    if (object.id != kNoObject) ids.push_back(object.id);
    return true;
  });
  return ids;
}

std::vector<ObjectId> TrackedObjects::remove_within(gc::Span span) {
  const Place first = place_in(by_address_, span.start);
  std::vector<ObjectId> ids;
  auto entry = by_address_.lower_bound(first.holder ? first.holder->address : gc::Address{span.start});
  for (; entry != by_address_.end() && std::uintptr_t(entry->first) < span.end; entry = by_address_.erase(entry))
    if (entry->second.id != kNoObject) ids.push_back(entry->second.id);
  return ids;
}

Tracked* TrackedObjects::at(gc::Address address) {
  const auto found = by_address_.find(address);
  return found == by_address_.end() ? nullptr : &found->second;
}

Tracked* TrackedObjects::find(gc::Address address) {
  const auto copy = by_new_address_.find(address);
  return copy == by_new_address_.end() ? at(address) : copy->second;
}

ObjectId TrackedObjects::id_of(gc::Address address) {
  if (address == gc::Address::null) return kNoObject;
  const Tracked* object = find(address);
  return object && !object->is_mirror ? object->id : kFoldedObject;
}

TrackedObjects::Place TrackedObjects::place_at(std::uintptr_t location) { return place_in(by_address_, location); }

TrackedObjects::Place TrackedObjects::place_holding(std::uintptr_t location, ObjectId target) {
  for (const Place place : {place_in(by_new_address_, location), place_at(location)})
    if (place.field() && place.field()->target == target) return place;
  return {};
}

void TrackedObjects::forward(Tracked& object, gc::Address to, bool is_copied) {
  object.new_address = to;
  object.is_copied = is_copied;
  by_new_address_[to] = &object;
}

void TrackedObjects::end_pause() {
  // All leave before any arrives, since one may take another's place.
  std::vector<decltype(by_address_)::node_type> moving;
  for (const auto& [to, object] : std::exchange(by_new_address_, {}))
    moving.push_back(by_address_.extract(object->address));
  for (auto& node : moving) {
    Tracked& object = node.mapped();
    node.key() = object.address = std::exchange(object.new_address, gc::Address::null);
    object.is_copied = false;
    by_address_.insert(std::move(node));
  }
}

void TrackedObjects::relocate(Tracked& object, gc::Address to) {
  forward(object, to, true);
  end_pause();
}

std::vector<Tracked*> TrackedObjects::named() {
  std::vector<Tracked*> objects;
  for (auto& [address, object] : by_address_)
    if (object.id != kNoObject) objects.push_back(&object);
  std::ranges::sort(objects, {}, &Tracked::id);
  return objects;
}

}  // namespace runtime
