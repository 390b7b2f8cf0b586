/// An evaluation's figures, which the page and the files both draw.
#pragma once

#include "lab/evaluate/grid.h"
#include "lab/figure/plot.h"

namespace lab {

struct Exhibit {
  std::string name;  ///< of its files
  /// One, or one for each heap size. The first panel is of all the programs, and each of the others of one.
  std::vector<Plot> plots;
};

/// Those that have something to show.
std::vector<Exhibit> exhibits_of(const Grid& grid);

}  // namespace lab
