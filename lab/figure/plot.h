/// A figure for a paper: a panel for each program, with bars or with lines, and error bars on both.
#pragma once

#include <optional>
#include <string>

#include "lab/figure/ruler.h"

namespace lab {

struct Plot {
  struct Mark {
    std::size_t series;
    double place;  ///< from 0 to 1 along a line, or a value of `x_scale`; NaN for a bar, or for a line that is level
    double median;
    double low;
    double high;
  };
  struct Panel {
    std::string title;
    std::vector<Mark> marks;                          ///< those of a line are in order
    std::vector<std::pair<double, double>> frontier;  ///< places and values
  };
  struct Tick {
    double place;
    std::string label;
  };

  std::string title;
  std::string x_title;
  std::string y_title;
  std::string note;
  std::vector<std::string> series;
  std::vector<Tick> ticks;  ///< none for bars, or with an `x_scale`
  std::vector<Panel> panels;
  std::optional<Scale> x_scale;
  Scale y_scale = Scale::from_zero;
  bool has_markers = true;

  bool has_bars() const { return ticks.empty() && !x_scale; }
};

std::string svg_of(const Plot& plot);

}  // namespace lab
