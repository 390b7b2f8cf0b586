#include "gc/loading/choice.h"

#include <dlfcn.h>

#include <algorithm>

#include "gc/director/collector_flags.h"
#include "gc/loading/compilation.h"
#include "support/fatal.h"
#include "support/flag.h"
#include "support/text.h"

namespace gc {
namespace {

std::string library_path;

bool is_file(std::string_view name) { return support::has_ending(name, ".cpp"); }

const CollectorKind* find_built_in(std::string_view name) {
  const CollectorKind* kind = CollectorKind::latest();
  while (kind && kind->name != name) kind = kind->previous;
  return kind;
}

void check_name(support::Problems& problems) {
  const std::string name = director::collector_name();
  if (is_file(name) || find_built_in(name)) return;
  std::vector<std::string_view> names;
  for (const CollectorKind* kind = CollectorKind::latest(); kind; kind = kind->previous) names.push_back(kind->name);
  std::ranges::sort(names);
  problems.errors.push_back(fmt::format("-XX:Collector={}: the choices are {} and FILE.cpp. Did you mean '{}'?", name,
                                        support::join(names, ", "), support::nearest(name, names)));
}

const support::FlagCheck name_check{check_name};

const CollectorKind& load_file(const std::string& source) {
  const CollectorKind* before = CollectorKind::latest();
  library_path = compiled_collector(source);
  if (!dlopen(library_path.c_str(), RTLD_NOW | RTLD_LOCAL))
    support::give_up(fmt::format("-XX:Collector={}: {}", source, dlerror()));
  const CollectorKind* kind = CollectorKind::latest();
  if (kind == before || kind->previous != before)
    support::give_up(
        fmt::format("-XX:Collector={}: the file must register one collector, with a line such as\n"
                    "  const gc::RegisterCollector<Mine> kind{{\"mine\"}};",
                    source));
  return *kind;
}

}  // namespace

const CollectorKind& chosen_collector() {
  const std::string name = director::collector_name();
  if (is_file(name)) return load_file(name);
  const CollectorKind* kind = find_built_in(name);
  support::check(kind != nullptr, "-XX:Collector has been checked");
  return *kind;
}

const std::string& loaded_collector_library() { return library_path; }

}  // namespace gc
