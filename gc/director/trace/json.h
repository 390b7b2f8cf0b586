/// The little JSON that traces need, which keeps the JSON library's long compile time to one file.
#pragma once

#include <vector>

#include "gc/director/fields.h"

namespace gc::director::trace {

/// An object's values by path, in their order: `{"a": {"b": 1}, "c": [2]}` has `a.b` and `c.0`. Null is NaN.
class FlatObject {
public:
  struct Member {
    std::string path;
    Value value;
  };

  /// False unless the text is one JSON object. Reuses the memory of the last one, since traces have millions.
  [[nodiscard]] bool parse(std::string_view text);

  std::span<const Member> members() const { return {members_.data(), count_}; }

  /// Empty if there is no such path, or its value has another type.
  template <class T>
  std::optional<T> get(std::string_view path) const {
    for (const Member& member : members())
      if (member.path == path && std::holds_alternative<T>(member.value)) return std::get<T>(member.value);
    return std::nullopt;
  }

  /// Visits the values of type T whose paths start with `prefix`, passing the rest of the path.
  template <class T>
  void for_each(std::string_view prefix, auto visit) const {
    for (const Member& member : members())
      if (member.path.starts_with(prefix) && std::holds_alternative<T>(member.value))
        visit(std::string_view(member.path).substr(prefix.size()), std::get<T>(member.value));
  }

private:
  class Flattener;

  std::vector<Member> members_;
  std::size_t count_ = 0;
};

/// In double quotes, with escapes.
std::string json_string(std::string_view text);

}  // namespace gc::director::trace
