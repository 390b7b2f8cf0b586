/// The JDK's tools. An installed tree has links such as bin/javac to the one executable, which looks at its own name.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace runtime {

/// The command line that runs the tool, if `executable` names one. An argument `-JOPTION` is for the VM.
std::optional<std::vector<std::string>> tool_command_line(const std::string& executable,
                                                          const std::vector<std::string>& arguments);

}  // namespace runtime
