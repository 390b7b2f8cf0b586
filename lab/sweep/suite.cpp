#include "lab/sweep/suite.h"

#include "gc/director/trace/lines.h"
#include "support/text.h"

namespace lab {
namespace {

fs::path suite_file(const std::string& name) {
  if (name != kShippedSuite || fs::is_regular_file(name)) return name;
  const fs::path folder = data_path("") / "suites";
  if (!fs::exists(folder / "minivm-suite.jar"))
    throw Error("the suite '{}' is not installed in {}. Run scripts/install-suite in a checkout of minivm", name,
                folder.string());
  return folder / (name + ".txt");
}

std::vector<Program> programs_listed_in(const fs::path& path) try {
  constexpr std::string_view kHere = "{here}";
  const std::string here = fs::absolute(path).lexically_normal().parent_path();
  std::vector<Program> programs;
  std::ifstream input = open_input(path);
  gc::director::trace::Lines lines(input);
  while (const auto line = lines.next()) {
    if ((*line)[line->find_first_not_of(" \t")] == '#') continue;
    programs.push_back(program_from(*line, fmt::format("{}: line {}", path.string(), lines.number())));
    // Only now, so that a blank in the folder's path splits no word.
    for (std::string& word : programs.back().arguments)
      for (std::size_t at = 0; (at = word.find(kHere, at)) != word.npos; at += here.size())
        word.replace(at, kHere.size(), here);
  }
  if (programs.empty()) throw Error("{}: it lists no program", path.string());
  return programs;
} catch (const gc::director::trace::FormatError& error) {
  throw Error("{}: {}", path.string(), error.what());
}

}  // namespace

std::pair<std::string, std::string> split_named(std::string_view text, std::string_view where) {
  const std::size_t equals = text.find('=');
  const std::size_t start = text.find_first_not_of(" \t");
  if (equals == text.npos || start == equals) throw Error("{}: expected NAME=..., but found '{}'", where, text);
  const std::size_t end = text.find_last_not_of(" \t", equals - 1) + 1;
  return {std::string(text.substr(start, end - start)), std::string(text.substr(equals + 1))};
}

Program program_from(std::string_view text, std::string_view where) {
  const auto [name, arguments] = split_named(text, where);
  return {name, split_words(arguments)};
}

std::vector<Program> read_suite(const std::string& name, const Words& chosen) {
  std::vector<Program> all = programs_listed_in(suite_file(name));
  if (chosen.empty()) return all;
  std::vector<Program> programs;
  for (const std::string& wanted : chosen) {
    const auto found = std::ranges::find(all, wanted, &Program::name);
    if (found == all.end()) {
      std::vector<std::string_view> names(all.size());
      std::ranges::transform(all, names.begin(), &Program::name);
      throw Error("the suite {} has no program '{}'. It has {}", name, wanted, support::join(names, ", "));
    }
    programs.push_back(*found);
  }
  return programs;
}

}  // namespace lab
