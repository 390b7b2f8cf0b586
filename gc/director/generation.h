#pragma once

#include <array>
#include <cstddef>

namespace gc::director {

/// Only a free page has none.
enum class Generation { none, young, old };

/// One T for each generation. The entry for `none` lets a table be indexed by any page's label.
template <class T>
struct PerGeneration {
  T& operator[](Generation generation) { return values[std::size_t(generation)]; }
  const T& operator[](Generation generation) const { return values[std::size_t(generation)]; }

  std::array<T, 3> values{};
};

}  // namespace gc::director
