#pragma once

#include "lab/profile/profile.h"
#include "lab/simulate/workload.h"

namespace lab {

/// The lifetimes of an allocation profile, in the heap model's terms. Sizes are means over the run.
struct ProfiledSurvival {
  /// Throws Error.
  static ProfiledSurvival read(const fs::path& path);

  /// Leaves the allocation rates, and all that is not about lifetimes.
  void apply_to(Workload& workload) const;

  Bytes window;
  Bytes long_lived;
  double hazard = 0;  ///< the share of the long-lived set that dies for each byte allocated
};

}  // namespace lab
