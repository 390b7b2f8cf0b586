/// Running other programs. No shell is involved, so arguments stay as they are.
#pragma once

#include <optional>

#include "lab/common/files.h"
#include "support/function_ref.h"
#include "support/units.h"

namespace lab {

using Words = std::vector<std::string>;

/// Splits at blanks outside quotes, as a shell would, but expands nothing. Throws Error.
Words split_words(std::string_view text);
/// What a shell would read back as these words.
std::string shell_text(const Words& words);

struct Process {
  Words command;
  fs::path directory;  ///< ours, if empty
  std::optional<support::Seconds> time_limit;
  std::vector<int> processors;         ///< all, if empty
  std::size_t most_output = SIZE_MAX;  ///< bytes
};

struct Exit {
  std::string failure;  ///< empty for status 0
  bool is_late = false;
  support::Seconds wall{};
  support::Seconds cpu{};
  support::Bytes peak_resident;
};

/// Gets standard output and standard error, a piece at a time. Must not throw.
using TakeOutput = support::FunctionRef<void(std::string_view)>;

/// The process ends with this one, and at a limit with all that it started.
Exit run_process(const Process& process, TakeOutput take_output);

struct Captured {
  Exit exit;
  std::string output;  ///< at least the last MiB
};

Captured capture(const Process& process);
/// The last line that is not part of a traceback, without the name of our program before it.
std::string last_message(std::string_view output);

}  // namespace lab
