/// Means with Student's intervals, as Georges, Buytaert and Eeckhout recommend for Java (OOPSLA 2007).
#pragma once

#include <span>

namespace lab {

struct Mean {
  std::size_t count;
  double value;  ///< NaN for no samples
  double low;    ///< NaN under two
  double high;
};

/// The two-sided critical value.
double student_t(double confidence, std::size_t degrees_of_freedom);

/// The interval is that of the mean of their logarithms, so they must be positive.
Mean geometric_interval(std::span<const double> samples, double confidence);

}  // namespace lab
