/// DaCapo's nominal statistics, which say what kind of work each program is for a collector.
#pragma once

#include "lab/common/table.h"
#include "lab/evaluate/grid.h"

namespace lab {

/// From 0 to 10. Rank 1 is the highest value.
int nominal_score(std::size_t rank, std::size_t count);

/// Under the baseline. A statistic that cannot be known is blank.
Table nominal_table(const Grid& grid);
std::string nominal_caption(const Grid& grid);

}  // namespace lab
