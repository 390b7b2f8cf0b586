/// Each candidate against the baseline, in figures and in words.
#pragma once

#include "lab/common/table.h"
#include "lab/evaluate/grid.h"

namespace lab {

enum class Finding { less, none_shown, more };

/// The confidence of each of so many intervals, if all of one table's are to hold together (Bonferroni).
double confidence_for(std::size_t comparisons);
/// What a ratio's interval allows us to say.
Finding finding_of(const Mean& ratio);

class Verdict {
public:
  explicit Verdict(const Grid& grid);

  /// One for each candidate but the baseline, and one for whatever failed.
  Words paragraphs() const;
  bool has_ratios() const { return !overall_.empty(); }
  Table overall_table() const;
  Table programs_table() const;
  /// The caption of both.
  std::string method() const;

private:
  struct Ratio {
    std::size_t candidate;
    std::size_t cost;
    std::optional<std::size_t> program;  ///< or all of them
    /// Each case's ratios, by round. The shuffled order makes one case's errors independent of another's.
    std::vector<Stratum> strata;
    Mean mean{};
  };

  void compare(std::size_t candidate, std::size_t cost, Cases cases);
  std::vector<const Ratio*> parts_of(const Ratio& overall) const;
  std::string paragraph_on(std::size_t candidate) const;
  std::string failures_of(std::size_t candidate) const;

  const Grid& grid_;
  std::vector<Ratio> overall_;
  std::vector<Ratio> by_program_;
};

}  // namespace lab
