#include "support/fatal.h"

#include <cstdio>
#include <cstdlib>

namespace support {

void abort_with(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "minivm: internal error: {}\n", message);
  std::abort();
}

void give_up(std::string_view message) {
  std::fflush(stdout);
  std::fprintf(stderr, "minivm: %.*s\n", static_cast<int>(message.size()), message.data());
  std::_Exit(1);
}

}  // namespace support
