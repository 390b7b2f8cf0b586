/// What follows `-Xlog:`, one a line.
#include <array>
#include <ranges>

#include "support/log_config.h"
#include "tests/fuzz/target.h"

void fuzz(std::string_view input) {
  support::LogConfig config;
  for (const auto line : std::views::split(input, '\n'))
    if (config.add({line.begin(), line.end()})) break;
  constexpr std::array<std::string_view, 2> kTags = {"gc", "heap"};
  for (const support::LogOutputConfig& output : config.outputs) support::level_name(output.level_for(kTags));
}
