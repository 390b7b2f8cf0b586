/// The snapshot's fields by name: the one table behind scripts, traces and the manual's reference.
/// Scripts and stored traces rely on these names, so a field may be added but never renamed.
#pragma once

#include <span>
#include <string>
#include <variant>

#include "gc/director/snapshot.h"

namespace gc::director {

/// Sizes are in bytes and times in seconds. An enumerator is its name.
using Value = std::variant<bool, double, std::string>;

struct Field {
  enum class Type { boolean, count, number, bytes, seconds, text, event, generation, collection };

  std::string path;  ///< such as `young.last_cycle.cause`
  Type type;
  std::string_view unit;
  std::string_view help;
  std::size_t offset = 0;
  /// Only for a field that follows from the others, and so has no offset and is never stored.
  Value (*derive)(const Snapshot&) = nullptr;

  bool is_whole_number() const { return type == Type::count || type == Type::bytes; }
  Value get(const Snapshot& snapshot) const;
  /// False if the value does not suit the field.
  [[nodiscard]] bool set(Snapshot& snapshot, const Value& value) const;
  /// Much faster than comparing their values.
  bool differs(const Snapshot& a, const Snapshot& b) const;
};

std::span<const Field> all_fields();
/// Null if there is none.
const Field* find_field(std::string_view path);

std::string_view name_of(Generation generation);
std::string_view name_of(Collection collection);
std::optional<Collection> collection_named(std::string_view name);

}  // namespace gc::director
