#pragma once

#include <unistd.h>

#include <string>

namespace support {

/// With the process's id for each `%p`.
inline std::string with_process_id(std::string text) {
  for (std::size_t at; (at = text.find("%p")) != text.npos;) text.replace(at, 2, std::to_string(getpid()));
  return text;
}

}  // namespace support
