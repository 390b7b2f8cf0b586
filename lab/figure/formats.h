/// Figures and tables as the contents of files. A format is a file's ending, without the dot.
#pragma once

#include "lab/common/table.h"
#include "lab/figure/plot.h"

namespace lab {

inline constexpr const char* kPlotFormats[] = {"svg", "pdf", "png"};
inline constexpr const char* kTableFormats[] = {"tex", "md", "csv"};

/// Throws Error if the format needs a program that is missing.
std::string plot_file(const Plot& plot, const std::string& format);
/// CSV has no place for the caption.
std::string table_file(const Table& table, const std::string& caption, const std::string& format);

}  // namespace lab
