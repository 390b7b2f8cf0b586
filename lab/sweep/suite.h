/// Lists of programs: the user's own, and `real`, which scripts/install-suite builds.
#pragma once

#include "lab/sweep/plan.h"

namespace lab {

inline constexpr std::string_view kShippedSuite = "real";

/// `NAME=TEXT`. `where` starts the message of an Error.
std::pair<std::string, std::string> split_named(std::string_view text, std::string_view where);
/// `NAME=ARGS`
Program program_from(std::string_view text, std::string_view where);

/// The programs of `real` or of a file, in which `{here}` stands for its folder. With `chosen`, only those, in that
/// order. Throws Error.
std::vector<Program> read_suite(const std::string& name, const Words& chosen = {});

}  // namespace lab
