/// Small text files, such as those of /proc.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace support {

/// Empty, with errno set, if the file cannot be read. It stops reading once it has `enough` bytes.
std::optional<std::string> read_file(const std::string& path, std::size_t enough = std::string::npos);

/// The number that `text` starts with, after any blanks.
std::optional<double> leading_number(std::string_view text);
/// The number after the first `key` in the file.
std::optional<double> read_number(const std::string& path, std::string_view key = "");

std::filesystem::path own_executable();

}  // namespace support
