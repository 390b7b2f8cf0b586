/// The file of -XX:AllocationProfile.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/common/files.h"

namespace lab {

/// Ages are in bytes that the program allocated.
struct Life {
  double least_age;
  double most_age;
  bool has_died;
  double bytes;
};

struct ProfiledSite {
  std::string class_name;
  /// Outermost first.
  std::vector<std::string> stack;
  long samples = 0;
  double bytes = 0;
  std::optional<double> promoted_bytes;
  std::vector<Life> lives;
};

std::vector<ProfiledSite> read_profile(const fs::path& path);
/// Merges those of one class and innermost call, which is then all of their stack. Largest first.
std::vector<ProfiledSite> by_innermost_call(const std::vector<ProfiledSite>& sites);

/// The share of the bytes that lives beyond an age, from that age on.
struct SurvivalStep {
  double age;
  double share;
};
/// Kaplan and Meier's estimate (JASA 1958), if each life ended at its `age`. It stops at the greatest one.
std::vector<SurvivalStep> survival_curve(std::vector<Life> lives, double Life::* age);

}  // namespace lab
