#include "support/vm_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "support/flag.h"
#include "support/flag_listing.h"
#include "support/hotspot_flags.h"
#include "support/log.h"
#include "support/text.h"

namespace support {
namespace {

Flag<bool> print_flags_final{"PrintFlagsFinal", false, "Print every flag's value before the program starts"};
Flag<bool> print_given_flags{"PrintCommandLineFlags", false,
                             "Print the flags that were given or worked out, in a line"};
Flag<bool> ignore_unknown{"IgnoreUnrecognizedVMOptions", false,
                          "Skip the flags and options that JDK 25's java lacks too"};
Flag<bool> print_flags_markdown{"PrintFlagsMarkdown", false, "Print the manual's table of flags and exit"};
Flag<bool> print_gc{"PrintGC", false, "Same as -Xlog:gc"};
Flag<bool> print_gc_details{"PrintGCDetails", false, "Same as -Xlog:gc*"};

/// After so many, the rest is skipped: a suggestion for each line of a large wrong file would take minutes.
constexpr std::size_t kMostErrors = 20;

/// Not to be taken for misspellings in minivm-lab, which does not link the collector.
constexpr std::string_view kCollectorFlags[] = {"WeakRefPipeline", "ClearWeakInYoung", "MarkByPage",
                                                "Barriers",        "VerifyHeap",       "StressGC"};

/// Empty if nobody has a flag of this name.
std::string_view type_of_flag(std::string_view name) {
  if (const FlagBase* flag = find_flag(name)) return flag->type();
  const std::optional<HotSpotFlag> flag = find_hotspot_flag(name);
  return flag ? flag->type() : "";
}

std::string advice_on_unknown_flag(std::string_view name) {
  if (was_removed_from_hotspot(name)) return "java has dropped this flag, and refuses it too. Leave it out";
  std::vector<std::string_view> names = flag_names();
  for (const HotSpotFlag& flag : all_hotspot_flags()) names.push_back(flag.name);
  const std::string_view closest = nearest(name, names);
  if (!could_be_misspelling(name, closest)) return "unknown flag. --help lists minivm's";
  return fmt::format("unknown flag. Did you mean '{}'?", closest);
}

}  // namespace

bool VmOptions::consume(std::string_view argument) {
  const auto after = [&](std::string_view prefix) { return argument.substr(prefix.size()); };
  if (is_inert_option(argument) || problems_.errors.size() >= kMostErrors) return true;

  if (argument.starts_with("-XX:")) {
    consume_flag(argument);
  } else if (argument.starts_with("-Xmx")) {
    assign(argument, "MaxHeapSize", after("-Xmx"));
  } else if (argument.starts_with("-Xms")) {
    const std::size_t errors = problems_.errors.size();
    assign(argument, "InitialHeapSize", after("-Xms"));
    if (problems_.errors.size() == errors) assign(argument, "MinHeapSize", after("-Xms"));
  } else if (argument.starts_with("-Xmn")) {
    assign(argument, "NewSize", after("-Xmn"));
  } else if (argument == "-Xnoclassgc") {
    assign(argument, "ClassUnloading", "false");
  } else if (argument == "-Xshare:dump") {
    reject(argument, "class-data archives are not supported");
  } else if (argument.starts_with("--illegal-access=")) {
    problems_.warnings.push_back(fmt::format("{} has no effect, here as in java", argument));
  } else if (argument == "-Xbatch") {
    assign(argument, "BackgroundCompilation", "false");
  } else if (argument == "-Xrs") {
    assign(argument, "ReduceSignalUsage", "true");
  } else if (argument.starts_with("-Xss")) {
    consume_stack_size(argument);
  } else if (argument == "-noverify" || argument == "-Xverify" || argument.starts_with("-Xverify:")) {
    consume_verification(argument);
  } else if (argument == "-Xlog:help") {
    wants_log_help_ = true;
  } else if (argument == "-Xlog") {
    consume_log(argument, "all");
  } else if (argument.starts_with("-Xlog:")) {
    consume_log(argument, after("-Xlog:"));
  } else if (argument.starts_with("-Xloggc:")) {
    consume_log(argument, fmt::format("gc:file=\"{}\"", after("-Xloggc:")));
  } else if (argument == "-verbose:gc" || argument == "-verbosegc") {
    consume_log(argument, "gc");
  } else if (argument == "-verbose:class" || argument == "-verbose") {
    consume_log(argument, "class+load");
  } else {
    return false;
  }
  return true;
}

void VmOptions::consume_flag(std::string_view argument) {
  std::string_view text = argument.substr(std::string_view("-XX:").size());
  const bool on = text.starts_with('+');
  const bool is_switch = on || text.starts_with('-');
  text.remove_prefix(is_switch);
  // Only Flight Recorder's flags take their value after a colon.
  const std::string_view name = text.substr(0, text.find_first_of(text.find("FlightRecord") == text.npos ? "=" : "=:"));
  const bool has_value = name.size() < text.size();

  const std::string_view type = type_of_flag(name);
  if (type.empty() || name == "StartFlightRecording") {
    assign(argument, name, text);
  } else if (type == "bool") {
    if (!is_switch || has_value) return reject(argument, fmt::format("write -XX:+{0} or -XX:-{0}", name));
    assign(argument, name, on ? "true" : "false");
  } else {
    if (is_switch || !has_value) return reject(argument, fmt::format("write -XX:{}=<{}>", name, type));
    assign(argument, name, text.substr(name.size() + 1));
  }
}

void VmOptions::consume_log(std::string_view argument, std::string_view specification) {
  if (const auto error = log_config_.add(specification)) reject(argument, *error);
}

void VmOptions::consume_stack_size(std::string_view argument) {
  const auto size = parse_size(argument.substr(std::string_view("-Xss").size()));
  if (!size) return reject(argument, "expected a size such as 512k or 8m");
  assign(argument, "ThreadStackSize", std::to_string(size->count() / 1024 + (size->count() % 1024 != 0)));
}

void VmOptions::consume_verification(std::string_view argument) {
  const bool all = argument == "-Xverify" || argument == "-Xverify:all";
  const bool none = argument == "-noverify" || argument == "-Xverify:none";
  if (!all && !none && argument != "-Xverify:remote") return reject(argument, "expected none, remote or all");
  assign(argument, "BytecodeVerificationRemote", none ? "false" : "true");
  assign(argument, "BytecodeVerificationLocal", all ? "true" : "false");
}

void VmOptions::assign(std::string_view argument, std::string_view name, std::string_view value) {
  if (FlagBase* flag = find_flag(name)) {
    if (const auto error = flag->parse(value)) reject(argument, *error);
  } else if (std::ranges::count(kCollectorFlags, name) != 0) {
    reject(argument, fmt::format("{} is a flag of the collector, which the simulator does not model", name));
  } else if (const std::optional<HotSpotFlag> theirs = find_hotspot_flag(name)) {
    const std::optional<std::string> read = theirs->read(value);
    if (!read)
      return reject(argument, theirs->type() == "int" ? "expected a whole number or a size" : "expected a number");
    hotspot_flags_[theirs->name] = {std::string(argument), *read};
  } else {
    unknown_flags_.emplace(argument, name);
  }
}

void VmOptions::judge_hotspot_flags(Problems& problems) const {
  const FlagBase* use_zgc = find_flag("UseZGC");
  const bool is_zgc = use_zgc && use_zgc->value_text() == "true";
  for (const auto& [name, given] : hotspot_flags_) {
    const HotSpotFlag flag = *find_hotspot_flag(name);
    const HotSpotGroup& group = *flag.group;
    if (given.value == flag.own_value || (is_zgc && group.is_ignored_by_zgc)) continue;
    if (group.treatment == Treatment::warned)
      problems.warnings.push_back(fmt::format("{} has no effect: {}", given.argument, group.reason));
    if (group.treatment == Treatment::refused)
      problems.errors.push_back(fmt::format("{}: {}", given.argument, group.reason));
  }
}

void VmOptions::judge_unknown_flags(Problems& problems) const {
  if (*ignore_unknown) {
    for (const std::string& error : unknown_option_errors_) std::erase(problems.errors, error);
    return;
  }
  for (const auto& [argument, name] : unknown_flags_)
    if (problems.errors.size() < kMostErrors)
      problems.errors.push_back(fmt::format("{}: {}", argument, advice_on_unknown_flag(name)));
}

Problems VmOptions::problems() const {
  Problems problems = problems_;
  judge_hotspot_flags(problems);
  judge_unknown_flags(problems);
  return problems;
}

void VmOptions::reject(std::string_view argument, std::string_view why) {
  problems_.errors.push_back(fmt::format("{}: {}", argument, why));
}

void VmOptions::reject_unknown(std::string_view argument, std::span<const std::string_view> callers_options) {
  std::vector<std::string_view> known = {"-Xmx", "-Xms", "-Xss", "-Xlog", "-verbose:gc", "-verbose:class"};
  known.insert(known.end(), callers_options.begin(), callers_options.end());
  reject(argument, fmt::format("unknown option. Did you mean '{}'?", nearest(argument, known)));
  unknown_option_errors_.push_back(problems_.errors.back());
}

std::optional<int> VmOptions::finish() {
  problems_ = problems();
  for (const auto& [name, given] : std::exchange(hotspot_flags_, {})) given_hotspot_flags[name] = given.value;
  unknown_flags_.clear();
  run_flag_checks(problems_);
  if (*print_gc) consume_log("-XX:+PrintGC", "gc");
  if (*print_gc_details) consume_log("-XX:+PrintGCDetails", "gc*");
  // A command line that is refused must not touch the last run's log files.
  if (problems_.errors.empty()) start_logging(log_config_, problems_);

  for (const std::string& warning : problems_.warnings) fmt::print(stderr, "minivm: warning: {}\n", warning);
  for (const std::string& error : problems_.errors) fmt::print(stderr, "minivm: {}\n", error);
  if (!problems_.errors.empty()) return 1;

  if (*print_given_flags) fmt::print("{}", flags_in_a_line());
  if (*print_flags_final) fmt::print("{}", flags_final());
  if (*print_flags_markdown) fmt::print("{}", flags_markdown());
  if (wants_log_help_) fmt::print("{}", log_help());
  std::fflush(stdout);
  return *print_flags_markdown || wants_log_help_ ? std::optional(0) : std::nullopt;
}

}  // namespace support
