/// Means with Student's intervals, as Georges, Buytaert and Eeckhout recommend for Java (OOPSLA 2007).
#pragma once

#include <span>
#include <vector>

namespace lab {

struct Mean {
  std::size_t count;  ///< of samples, in each stratum
  double value;       ///< NaN for no samples
  double low;         ///< NaN under two
  double high;
};

/// The two-sided critical value.
double student_t(double confidence, std::size_t degrees_of_freedom);

/// The interval is that of the mean of their logarithms, so they must be positive.
Mean geometric_interval(std::span<const double> samples, double confidence);

/// Samples of one of several independent quantities, and its share of their mean.
struct Stratum {
  double weight;
  std::vector<double> samples;
};
/// Likewise for the weighted mean, of strata with as many samples each. Every stratum has its own variance, and adds
/// degrees of freedom by the rule of Welch and Satterthwaite.
Mean geometric_interval(std::span<const Stratum> strata, double confidence);

}  // namespace lab
