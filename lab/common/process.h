/// Running other programs. No shell is involved, so arguments stay as they are.
#pragma once

#include <optional>

#include "lab/common/files.h"
#include "support/units.h"

namespace lab {

using Words = std::vector<std::string>;

/// Splits at blanks outside quotes, as a shell would, but expands nothing. Throws Error.
Words split_words(std::string_view text);
/// What a shell would read back as these words.
std::string shell_text(const Words& words);

struct Process {
  Words command;
  fs::path output;     ///< standard output and standard error
  fs::path directory;  ///< ours, if empty
  std::optional<support::Seconds> time_limit;
  std::vector<int> processors;  ///< all, if empty
};

struct Exit {
  std::string failure;  ///< empty for status 0
  support::Seconds wall{};
  support::Seconds cpu{};
  support::Bytes peak_resident;
};

/// The process ends with this one, and at its time limit with all that it started.
Exit run_process(const Process& process);

struct Captured {
  Exit exit;
  std::string output;
};

Captured capture(Words command, std::optional<support::Seconds> time_limit = std::nullopt);

}  // namespace lab
