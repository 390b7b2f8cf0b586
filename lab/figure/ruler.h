/// An axis of numbers: how far it reaches, and where its marks are.
#pragma once

#include <vector>

namespace lab {

/// The first two always take in their number.
enum class Scale { from_zero, from_one, fitted, logarithmic };

class Ruler {
public:
  /// On a logarithmic scale the values must be positive.
  Ruler(Scale scale, std::vector<double> values);

  /// Round numbers. The first and the last are its ends.
  const std::vector<double>& ticks() const { return ticks_; }
  /// From 0 to 1.
  double place_of(double value) const;

private:
  void mark_evenly(double least, double most);
  void mark_decades(double least, double most);

  bool is_logarithmic_;
  std::vector<double> ticks_;
};

}  // namespace lab
