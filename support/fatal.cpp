#include "support/fatal.h"

#include <cstdio>
#include <cstdlib>

namespace support {

void abort_with(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "minivm: internal error: {}\n", message);
  std::abort();
}

}  // namespace support
