/// The lab's reader of HPROF, and all that it works out from a dump.
#include <sstream>

#include "lab/common/error.h"
#include "lab/heap/suspects.h"
#include "tests/fuzz/target.h"

void fuzz(std::string_view input) {
  std::istringstream stream{std::string(input)};
  try {
    const lab::heap::Analysis analysis = lab::heap::analyse(stream);
    lab::heap::find_suspects(analysis, nullptr);
  } catch (const lab::Error&) {
    // Not a whole dump.
  }
}
