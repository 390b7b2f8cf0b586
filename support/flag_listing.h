/// The flag table, written out for people.
#pragma once

#include <string>

namespace support {

/// The `-XX` part of `--help`.
std::string flags_help();
/// What -XX:+PrintFlagsFinal prints: each flag's value and where it came from, in HotSpot's columns.
std::string flags_final();
/// -XX:+PrintCommandLineFlags
std::string flags_in_a_line();
/// What -XX:+PrintFlagsMarkdown prints: the table of docs/flags.md.
std::string flags_markdown();

}  // namespace support
