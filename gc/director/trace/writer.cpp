#include "gc/director/trace/writer.h"

#include <fmt/core.h>

#include <charconv>
#include <system_error>

#include "gc/director/collector_flags.h"
#include "gc/director/trace/json.h"
#include "support/version.h"

namespace gc::director::trace {
namespace {

support::Flag<std::string> path_flag{"GCTrace", "", "File in which to record every snapshot and decision, for replay"};

/// At most this much of the end is lost in a crash. A write for each line would cost more than all else.
constexpr Seconds kFlushInterval = 100ms;

/// Writes one JSON object onto the end of a string, closing it when it goes.
class Object {
public:
  explicit Object(std::string& out) : out_(out) { out_ += '{'; }
  Object(const Object&) = delete;
  ~Object() { out_ += '}'; }

  /// The key is one of ours, and needs no escapes. The caller appends the value.
  std::string& key(std::string_view name) { return separate().append(1, '"').append(name).append("\":"); }
  std::string& users_key(std::string_view name) { return separate().append(json_string(name)).append(1, ':'); }

  void text(std::string_view name, std::string_view value) { key(name) += json_string(value); }
  void truth(std::string_view name, bool value) { key(name) += value ? "true" : "false"; }
  void number(std::string_view name, double value) { append_number(key(name), value); }

  void field(std::string_view name, const Field& field, const Snapshot& snapshot) {
    const Value value = field.get(snapshot);
    if (const auto* words = std::get_if<std::string>(&value)) return text(name, *words);
    if (const auto* yes = std::get_if<bool>(&value)) return truth(name, *yes);
    number(name, std::get<double>(value));
  }

  void texts(std::string_view name, const Selection::Texts& values) {
    Object members(key(name));
    for (const auto& [member, value] : values) members.users_key(member) += json_string(value);
  }

  /// With the fewest digits that read back exactly.
  static void append_number(std::string& out, double value) {
    char digits[32];
    if (!std::isfinite(value)) {
      out += "null";
    } else if (value == std::trunc(value) && std::abs(value) < 0x1p53) {
      out.append(digits, std::to_chars(digits, std::end(digits), static_cast<std::int64_t>(value)).ptr);
    } else {
      out.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
    }
  }

private:
  std::string& separate() { return out_.back() == '{' ? out_ : out_ += ','; }

  std::string& out_;
};

void write_header(std::string& out, const Selection& selection, std::string_view simulated) {
  Selection::Texts all;
  Selection::Texts given;
  for (const support::FlagBase* flag : support::all_flags()) {
    if (flag->name() == "GCPolicyArg") continue;
    all.emplace(flag->name(), flag->value_text());
    if (flag->is_set()) given.emplace(flag->name(), flag->value_text());
  }
  Object header(out);
  header.text("type", "header");
  header.text("format", kFormatName);
  header.number("version", kFormatVersion);
  header.text("vm", support::vm_version());
  header.text("jdk", support::jdk_version);
  header.truth("has_end", true);
  header.text("collector", collector_name());
  if (!simulated.empty()) header.text("simulated", simulated);
  for (const auto& [role, name] : selection.names) header.text(name_of(role), name);
  header.texts("given", given);
  header.texts("arguments", selection.arguments);
  header.texts("scripts", selection.scripts);
  header.texts("flags", all);
}

void write_cycle(std::string& out, const Snapshot& s) {
  const std::string generation(name_of(s.event_generation));
  const std::string prefix = generation + ".last_cycle.";
  Object cycle(out);
  cycle.text("type", "cycle");
  cycle.text("generation", generation);
  for (const Field& field : all_fields())
    if (field.path.starts_with(prefix)) cycle.field(std::string_view(field.path).substr(prefix.size()), field, s);
  cycle.number("live", s.of(s.event_generation).last_mark.live.as_double());
}

void write_outputs(std::string& out, const Decision& decision) {
  Object outputs(out);
  if (decision.collect != Collection::none) {
    outputs.text("collect", name_of(decision.collect));
    outputs.text("cause", decision.cause);
  }
  if (decision.promote_all) outputs.truth("promote_all", true);
  if (decision.clear_soft_references) outputs.truth("clear_soft_references", true);
  if (decision.workers) {
    outputs.number("young_workers", decision.workers->young);
    outputs.number("old_workers", decision.workers->old);
  }
  if (decision.target) outputs.number("target", decision.target->as_double());
  if (decision.uncommit > 0_B) outputs.number("uncommit", decision.uncommit->as_double());
  if (decision.pace) outputs.number("pace", decision.pace->as_double());
  if (decision.tenuring_threshold) outputs.number("tenuring_threshold", *decision.tenuring_threshold);
  if (decision.relocation_limit) outputs.number("relocation_limit", *decision.relocation_limit);
}

void write_reasons(std::string& out, const Decision& decision) {
  Object reasons(out);
  for (const Verdict& verdict : decision.reasons) {
    if (!verdict.fires) continue;
    Object operands(reasons.key(verdict.rule));
    for (const Operand& operand : verdict.because) operands.number(operand.name, operand.value);
  }
}

void write_decision(std::string& out, const Snapshot& s, const std::optional<Snapshot>& previous,
                    const Decision& decision) {
  Object line(out);
  line.key("type") += "\"decision\"";
  {
    Object changes(line.key("snapshot"));
    for (const Field& field : all_fields())
      if (!field.derive && (!previous || field.differs(s, *previous))) changes.field(field.path, field, s);
  }
  write_outputs(line.key("decision"), decision);
  if (decision.collect != Collection::none || decision.target) write_reasons(line.key("fired"), decision);
  if (decision.values.empty()) return;
  Object values(line.key("values"));
  for (const auto& [name, value] : decision.values) Object::append_number(values.users_key(name), value);
}

}  // namespace

Writer::Writer(const std::string& path, const Selection& selection, std::string_view simulated) try
    : file_({.kind = support::LogOutputConfig::Kind::file, .path = path, .file_size = 0_B}),
      knows_delays_(simulated.empty()) {
  write_header(unwritten_, selection, simulated);
  unwritten_ += '\n';
  flush();
} catch (const std::system_error& error) {
  throw PolicyError(fmt::format("-XX:GCTrace={}: {}", path, error.code().message()));
}

Writer::~Writer() { flush(); }

std::unique_ptr<Writer> Writer::from_flags(const Selection& selection) {
  return path_flag->empty() ? nullptr : std::make_unique<Writer>(*path_flag, selection);
}

void Writer::decided(const Snapshot& snapshot, const Decision& decision) {
  if (snapshot.event == Event::cycle_end) {
    write_cycle(unwritten_, snapshot);
    unwritten_ += '\n';
  }
  write_decision(unwritten_, snapshot, previous_, decision);
  unwritten_ += '\n';
  previous_ = snapshot;

  if (snapshot.now - last_flush_ < kFlushInterval) return;
  last_flush_ = snapshot.now;
  flush();
}

void Writer::phase_ended(const Phase& phase) {
  {
    Object line(unwritten_);
    line.text("type", "phase");
    line.text("generation", name_of(phase.generation));
    line.text("name", phase.name);
    line.number("end_time", phase.end.count());
    line.number("duration", phase.duration.count());
  }
  unwritten_ += '\n';
}

void Writer::pages_counted(const PageCensus& census) {
  std::string groups;
  for (const auto& [age, live_percent, pages] : census.groups)
    groups += fmt::format("{}[{},{},{}]", groups.empty() ? "" : ",", age, live_percent, pages);
  {
    Object line(unwritten_);
    line.text("type", "pages");
    line.text("generation", name_of(census.generation));
    line.key("groups") += '[' + groups + ']';
  }
  unwritten_ += '\n';
}

void Writer::delayed(const Delay& delay) {
  longest_delay_ = std::max(longest_delay_, delay.duration);
  {
    Object line(unwritten_);
    line.text("type", "delay");
    line.text("kind", delay.kind);
    line.text("thread", delay.thread);
    line.number("end_time", delay.end.count());
    line.number("duration", delay.duration.count());
  }
  unwritten_ += '\n';
}

void Writer::finish(Seconds now) {
  {
    Object line(unwritten_);
    line.text("type", "end");
    line.number("time", now.count());
    if (knows_delays_) line.number("delay_max_ms", support::in_milliseconds(longest_delay_));
  }
  unwritten_ += '\n';
  flush();
}

void Writer::flush() {
  file_.write_text(unwritten_);
  unwritten_.clear();
}

std::string outputs_text(const Decision& decision) {
  std::string text;
  write_outputs(text, decision);
  return text;
}

}  // namespace gc::director::trace
