#include "gc/director/trace/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "gc/director/trace/writer.h"

namespace gc::director::trace {
namespace {

template <class T>
std::optional<T> get(const FlatObject& object, std::string_view path) {
  const auto found = object.find(path);
  const T* value = found == object.end() ? nullptr : std::get_if<T>(&found->second);
  return value ? std::optional(*value) : std::nullopt;
}

/// Visits the values whose paths start with `prefix`, passing the rest of the path.
void for_members(const FlatObject& object, std::string_view prefix, auto visit) {
  for (auto member = object.lower_bound(prefix); member != object.end() && member->first.starts_with(prefix); ++member)
    visit(member->first.substr(prefix.size()), member->second);
}

Selection::Texts texts(const FlatObject& object, std::string_view prefix) {
  Selection::Texts members;
  for_members(object, prefix, [&](const std::string& name, const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) members[name] = *text;
  });
  return members;
}

Decision decision_in(const FlatObject& line) {
  const auto whole = [&](std::string_view path) -> std::optional<int> {
    const auto number = get<double>(line, path);
    return number >= 0 && number < 0x1p31 ? std::optional(static_cast<int>(*number)) : std::nullopt;
  };
  const auto size = [&](std::string_view path) -> std::optional<Bytes> {
    const auto number = get<double>(line, path);
    return number >= 0 && number < 0x1p63 ? std::optional((1_B).scaled(*number)) : std::nullopt;
  };
  Decision decision{
      .collect = collection_named(get<std::string>(line, "decision.collect").value_or("")).value_or(Collection::none),
      .cause = get<std::string>(line, "decision.cause").value_or(""),
      .promote_all = get<bool>(line, "decision.promote_all") == true,
      .clear_soft_references = get<bool>(line, "decision.clear_soft_references") == true,
      .target = size("decision.target"),
      .uncommit = size("decision.uncommit").value_or(0_B),
      .tenuring_threshold = whole("decision.tenuring_threshold"),
      .relocation_limit = get<double>(line, "decision.relocation_limit")};
  if (const auto young = whole("decision.young_workers"))
    decision.workers = {*young, whole("decision.old_workers").value_or(1)};
  for_members(line, "values.", [&](const std::string& name, const Value& value) {
    if (const auto* number = std::get_if<double>(&value)) decision.values.push_back({name, *number});
  });
  return decision;
}

}  // namespace

void Header::restore_flags() const {
  const auto give = [](const std::string& name, const std::string& value) {
    support::FlagBase* flag = support::find_flag(name);
    if (const auto error = flag ? flag->parse(value) : std::nullopt)
      throw FormatError(fmt::format("line 1: -XX:{}={}: {}", name, value, *error));
  };
  for (const auto& [name, value] : given)
    if (name != "GCTrace") give(name, value);
  for (const auto& [name, value] : selection.arguments) give("GCPolicyArg", name + '=' + value);
}

Reader::Reader(std::istream& input) : input_(input) {
  const FlatObject line = read_line().value_or(FlatObject{});
  if (get<std::string>(line, "format") != kFormatName) fail("this is not a trace of -XX:GCTrace");
  if (const auto version = get<double>(line, "version"); version != kFormatVersion)
    fail(fmt::format("the trace has version {}, but this program reads version {}", version.value_or(0),
                     kFormatVersion));

  header_ = {.vm_version = get<std::string>(line, "vm").value_or(""),
             .jdk_version = get<std::string>(line, "jdk").value_or(""),
             .selection = {.scripts = texts(line, "scripts."), .arguments = texts(line, "arguments.")},
             .flags = texts(line, "flags."),
             .given = texts(line, "given.")};
  for (const Role role : kRoles) header_.selection.names[role] = get<std::string>(line, name_of(role)).value_or("");
}

const Record* Reader::next() {
  while (const std::optional<FlatObject> line = read_line()) {
    if (get<std::string>(*line, "type") != "decision") continue;
    for_members(*line, "snapshot.", [&](const std::string& path, const Value& value) {
      const Field* field = find_field(path);  // a later version may have more
      if (field && !field->set(record_.snapshot, value)) fail(fmt::format("{} cannot have that value", path));
    });
    const HeapConfig& config = record_.snapshot.config;
    if (std::min({config.processors, config.concurrent_workers, config.young_workers, config.old_workers}) < 1)
      fail("there must be at least one processor and one worker");
    record_.decision = decision_in(*line);
    return &record_;
  }
  return nullptr;
}

std::optional<FlatObject> Reader::read_line() {
  for (std::string text; std::getline(input_, text);) {
    ++record_.line;
    if (text.find_first_not_of(" \t\r") == text.npos) continue;
    if (auto object = parse_object(text)) return object;
    if (header_.selection.names.empty()) break;  // the constructor says what it expected
    if (!input_.eof()) fail("expected a JSON object");
    was_cut_short_ = true;
  }
  return std::nullopt;
}

void Reader::fail(std::string_view why) const {
  throw FormatError(fmt::format("line {}: {}", std::max(1L, record_.line), why));
}

std::optional<Difference> replay(Reader& reader, Heuristics& heuristics) {
  while (const Record* record = reader.next()) {
    Snapshot snapshot = record->snapshot;
    Decision decision = heuristics.decide(snapshot);
    if (outputs_text(decision) != outputs_text(record->decision)) return Difference{*record, std::move(decision)};
  }
  return std::nullopt;
}

}  // namespace gc::director::trace
