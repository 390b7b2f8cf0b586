/// A figure for a paper: a panel for each program, with bars or with lines, and error bars on both.
#pragma once

#include <string>
#include <vector>

namespace lab {

struct Plot {
  struct Mark {
    std::size_t series;
    double place;  ///< from 0 to 1 along a line; NaN for a bar, or for a line that is level
    double median;
    double low;
    double high;
  };
  struct Panel {
    std::string title;
    std::vector<Mark> marks;  ///< those of a line are in order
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
  std::vector<Tick> ticks;  ///< none for bars
  std::vector<Panel> panels;
};

std::string svg_of(const Plot& plot);

}  // namespace lab
