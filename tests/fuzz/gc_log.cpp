/// The lab's reader of logs in ZGC's format.
#include <sstream>

#include "lab/common/error.h"
#include "lab/log/reader.h"
#include "tests/fuzz/target.h"

void fuzz(std::string_view input) {
  std::istringstream stream{std::string(input)};
  gc::director::trace::Lines lines(stream);
  try {
    lab::read_log(lines);
  } catch (const lab::Error&) {
    // Not a collector's log.
  } catch (const gc::director::trace::FormatError&) {
    // A line past the limit.
  }
}
