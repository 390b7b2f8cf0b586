/// The VM's options, one a line, with the flags of support/ and gc/director/.
#include <ranges>

#include "support/flag.h"
#include "support/vm_options.h"
#include "tests/fuzz/target.h"

void fuzz(std::string_view input) {
  const support::FreshFlags fresh;
  support::VmOptions options;
  for (const auto line : std::views::split(input, '\n')) {
    const std::string_view argument(line.begin(), line.end());
    if (!options.consume(argument)) options.reject_unknown(argument);
  }
  // Not finish(), which would open the files that the options name.
  for (const support::FlagBase* flag : support::all_flags())
    if (flag->is_set()) flag->value_text();
}
