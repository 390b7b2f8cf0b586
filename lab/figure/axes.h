/// What a sweep's figures put on their axes.
#pragma once

#include "lab/sweep/plan.h"

namespace lab {

/// `Peak resident memory, MB` for `peak_rss_mb`. A metric of the user's own gets the unit that its name ends in.
std::string metric_title(const std::string& metric);

/// The `NAME` of each `NAME=VALUE` in the configurations' names that has several values.
Words parameters_of(const Method& method);

/// The configurations along one parameter.
struct Axis {
  static constexpr int kNotVaried = -1;

  /// Those that differ in nothing else.
  struct Series {
    std::string name;
    std::vector<std::pair<int, std::size_t>> points;  ///< the index of a value or kNotVaried, and a configuration
  };

  Words values;
  /// From 0 to 1. Numbers and sizes are to scale, which is logarithmic if they span more than a factor of ten.
  std::vector<double> places;
  std::vector<Series> series;
};
Axis axis_of(const Method& method, const std::string& parameter);

}  // namespace lab
