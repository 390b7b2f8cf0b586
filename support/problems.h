#pragma once

#include <string>
#include <vector>

namespace support {

/// What is wrong with a command line, gathered so that the user hears all of it at once.
struct Problems {
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
};

}  // namespace support
