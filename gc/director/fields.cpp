#include "gc/director/fields.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace gc::director {
namespace {

using Type = Field::Type;
using Names = std::span<const std::string_view>;

// In the order of their enumerators.
constexpr std::string_view kEvents[] = {"tick",  "allocation_sample", "large_allocation", "idle_hint",
                                        "stall", "mark_end",          "cycle_end"};
constexpr std::string_view kGenerations[] = {"none", "young", "old"};
constexpr std::string_view kCollections[] = {"none", "minor", "major"};

Names enumerators(Type type) {
  return type == Type::event ? Names(kEvents) : type == Type::generation ? Names(kGenerations) : Names(kCollections);
}

template <class T>
T load(const Snapshot& snapshot, std::size_t offset) {
  T value;
  std::memcpy(&value, reinterpret_cast<const char*>(&snapshot) + offset, sizeof value);
  return value;
}

template <class T>
bool store(Snapshot& snapshot, std::size_t offset, T value) {
  std::memcpy(reinterpret_cast<char*>(&snapshot) + offset, &value, sizeof value);
  return true;
}

const std::string& text_at(const Snapshot& snapshot, std::size_t offset) {
  return *reinterpret_cast<const std::string*>(reinterpret_cast<const char*>(&snapshot) + offset);
}

}  // namespace

Value Field::get(const Snapshot& s) const {
  if (derive) return derive(s);
  switch (type) {
    case Type::boolean: return load<bool>(s, offset);
    case Type::count: return static_cast<double>(load<int>(s, offset));
    case Type::number: return load<double>(s, offset);
    case Type::bytes: return load<Bytes>(s, offset).as_double();
    case Type::seconds: return load<Seconds>(s, offset).count();
    case Type::text: return text_at(s, offset);
    default: return std::string(enumerators(type)[load<int>(s, offset)]);
  }
}

bool Field::set(Snapshot& s, const Value& value) const {
  if (derive || value.index() != get(s).index()) return false;
  const double number = std::holds_alternative<double>(value) ? std::get<double>(value) : 0;
  switch (type) {
    case Type::boolean: return store(s, offset, std::get<bool>(value));
    case Type::count:
      return std::abs(number) <= std::numeric_limits<int>::max() && store(s, offset, static_cast<int>(number));
    case Type::number: return store(s, offset, number);
    case Type::bytes: return number >= 0 && number < 0x1p63 && store(s, offset, (1_B).scaled(number));
    case Type::seconds: return store(s, offset, Seconds(number));
    case Type::text: const_cast<std::string&>(text_at(s, offset)) = std::get<std::string>(value); return true;
    default:
      const Names names = enumerators(type);
      const auto found = std::find(names.begin(), names.end(), std::get<std::string>(value));
      return found != names.end() && store(s, offset, static_cast<int>(found - names.begin()));
  }
}

bool Field::differs(const Snapshot& a, const Snapshot& b) const {
  switch (type) {
    case Type::boolean: return load<bool>(a, offset) != load<bool>(b, offset);
    case Type::number:
    case Type::bytes:
    case Type::seconds: return load<std::uint64_t>(a, offset) != load<std::uint64_t>(b, offset);
    case Type::text: return text_at(a, offset) != text_at(b, offset);
    default: return load<int>(a, offset) != load<int>(b, offset);
  }
}

const Field* find_field(std::string_view path) {
  static const auto& sorted = *new std::vector<const Field*>([] {
    std::vector<const Field*> fields;
    for (const Field& field : all_fields()) fields.push_back(&field);
    std::sort(fields.begin(), fields.end(), [](auto* a, auto* b) { return a->path < b->path; });
    return fields;
  }());
  const auto found =
      std::partition_point(sorted.begin(), sorted.end(), [&](auto* field) { return field->path < path; });
  return found != sorted.end() && (*found)->path == path ? *found : nullptr;
}

std::string_view name_of(Generation generation) { return kGenerations[static_cast<int>(generation)]; }

std::string_view name_of(Collection collection) { return kCollections[static_cast<int>(collection)]; }

std::optional<Collection> collection_named(std::string_view name) {
  for (const Collection collection : {Collection::none, Collection::minor, Collection::major})
    if (name_of(collection) == name) return collection;
  return std::nullopt;
}

}  // namespace gc::director
