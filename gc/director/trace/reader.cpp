#include "gc/director/trace/reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "gc/director/trace/writer.h"

namespace gc::director::trace {
namespace {

Selection::Texts texts(const FlatObject& object, std::string_view prefix) {
  Selection::Texts members;
  object.for_each<std::string>(
      prefix, [&](std::string_view name, const std::string& text) { members[std::string(name)] = text; });
  return members;
}

Generation generation_in(const FlatObject& line) {
  return line.get<std::string>("generation") == name_of(Generation::old) ? Generation::old : Generation::young;
}

PageCensus census_in(const FlatObject& line) {
  std::vector<int> numbers;
  line.for_each<double>("groups.", [&](std::string_view, double number) {
    numbers.push_back(number >= 0 && number < 0x1p31 ? static_cast<int>(number) : 0);
  });
  PageCensus census{generation_in(line)};
  for (std::size_t i = 0; i + 2 < numbers.size(); i += 3)
    census.groups.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  return census;
}

Decision decision_in(const FlatObject& line) {
  const auto whole = [&](std::string_view path) -> std::optional<int> {
    const auto number = line.get<double>(path);
    return number >= 0 && number < 0x1p31 ? std::optional(static_cast<int>(*number)) : std::nullopt;
  };
  const auto size = [&](std::string_view path) -> std::optional<Bytes> {
    const auto number = line.get<double>(path);
    return number >= 0 && number < 0x1p63 ? std::optional((1_B).scaled(*number)) : std::nullopt;
  };
  Decision decision{
      .collect = collection_named(line.get<std::string>("decision.collect").value_or("")).value_or(Collection::none),
      .cause = line.get<std::string>("decision.cause").value_or(""),
      .promote_all = line.get<bool>("decision.promote_all") == true,
      .clear_soft_references = line.get<bool>("decision.clear_soft_references") == true,
      .target = size("decision.target"),
      .uncommit = size("decision.uncommit").value_or(0_B),
      .pace = size("decision.pace"),
      .tenuring_threshold = whole("decision.tenuring_threshold"),
      .relocation_limit = line.get<double>("decision.relocation_limit")};
  if (const auto young = whole("decision.young_workers"))
    decision.workers = {*young, whole("decision.old_workers").value_or(1)};
  line.for_each<double>(
      "values.", [&](std::string_view name, double value) { decision.values.push_back({std::string(name), value}); });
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
  // A release may have read the flags beside this one as another choice, which the trace names.
  if (given.contains("UseZGC")) selection.insist();
  for (const auto& [name, value] : selection.arguments) give("GCPolicyArg", name + '=' + value);
}

Reader::Reader(Lines lines) : lines_(std::move(lines)) {
  if (!line_.parse(lines_.next().value_or("")) || line_.get<std::string>("format") != kFormatName)
    fail("this is not a trace of -XX:GCTrace");
  if (const auto version = line_.get<double>("version"); version != kFormatVersion)
    fail(fmt::format("the trace has version {:g}, but this program reads version {}", version.value_or(0),
                     kFormatVersion));

  header_ = {.vm_version = text("vm"),
             .jdk_version = text("jdk"),
             .simulated = text("simulated"),
             .collector = line_.get<std::string>("collector").value_or("concurrent"),
             .has_end = line_.get<bool>("has_end") == true,
             .selection = {.scripts = texts(line_, "scripts."), .arguments = texts(line_, "arguments.")},
             .flags = texts(line_, "flags."),
             .given = texts(line_, "given.")};
  for (const Role role : kRoles) header_.selection.names[role] = text(name_of(role));
}

const Record* Reader::next(Observer* observer) {
  while (read_line()) {
    const std::optional<std::string> type = line_.get<std::string>("type");
    if (type == "decision") {
      ++decisions_;
      record_.line = lines_.number();
      read_snapshot();
      record_.decision = decision_in(line_);
      read_reasons();
      if (observer) observer->decided(record_.snapshot, record_.decision);
      return &record_;
    }
    if (type == "header") fail("a second trace starts here; give each its own file");
    if (type == "end") end_ = {time("time"), line_.get<double>("delay_max_ms")};
    if (observer && type == "pages") observer->pages_counted(census_in(line_));
    if (observer && type == "phase")
      observer->phase_ended({generation_in(line_), text("name"), time("end_time"), time("duration")});
    if (observer && type == "delay")
      observer->delayed({text("kind"), text("thread"), time("end_time"), time("duration")});
  }
  return nullptr;
}

bool Reader::read_line() {
  const std::optional<std::string_view> text = lines_.next();
  if (text && line_.parse(*text)) return true;
  if (text && !lines_.is_unterminated()) fail("expected a JSON object");
  was_cut_short_ |= !end_ && (text || header_.has_end);
  return false;
}

void Reader::read_snapshot() {
  constexpr std::string_view kPrefix = "snapshot.";
  for (const auto& [path, value] : line_.members()) {
    if (!path.starts_with(kPrefix)) continue;
    const Field* field = find_field(std::string_view(path).substr(kPrefix.size()));  // a later version may have more
    if (field && !field->set(record_.snapshot, value)) fail(fmt::format("{} cannot have that value", field->path));
  }
  const HeapConfig& config = record_.snapshot.config;
  if (std::min({config.processors, config.concurrent_workers, config.young_workers, config.old_workers}) < 1)
    fail("there must be at least one processor and one worker");
}

void Reader::read_reasons() {
  std::vector<Verdict>& reasons = record_.decision.reasons;
  line_.for_each<double>("fired.", [&](std::string_view path, double value) {
    const std::size_t dot = path.rfind('.');
    const std::string_view rule = lasting(path.substr(0, dot));
    if (reasons.empty() || reasons.back().rule != rule) reasons.push_back({rule, true});
    reasons.back().because.push_back({lasting(path.substr(dot + 1)), value});
  });
}

std::string_view Reader::lasting(std::string_view name) {
  const auto found = names_.find(name);
  return found != names_.end() ? *found : *names_.emplace(name).first;
}

void Reader::fail(std::string_view why) const {
  throw FormatError(fmt::format("line {}: {}", std::max(1L, lines_.number()), why));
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
