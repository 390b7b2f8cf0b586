/// The reader of what -XX:GCTrace writes.
#include <sstream>

#include "gc/director/trace/reader.h"
#include "support/flag.h"
#include "tests/fuzz/target.h"

void fuzz(std::string_view input) {
  const support::FreshFlags fresh;
  std::istringstream stream{std::string(input)};
  try {
    gc::director::trace::Reader reader(stream);
    reader.header().restore_flags();
    while (reader.next()) {
    }
  } catch (const gc::director::trace::FormatError&) {
    // The one way in which it may refuse.
  }
}
