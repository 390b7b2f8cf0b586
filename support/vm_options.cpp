#include "support/vm_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "support/flag.h"
#include "support/flag_listing.h"
#include "support/hotspot_flags.h"
#include "support/log.h"
#include "support/text.h"

namespace support {
namespace {

Flag<bool> print_flags_final{"PrintFlagsFinal", false, "Print every flag's value before the program starts"};
Flag<bool> print_flags_markdown{"PrintFlagsMarkdown", false, "Print the manual's table of flags and exit"};
Flag<bool> print_gc{"PrintGC", false, "Same as -Xlog:gc"};
Flag<bool> print_gc_details{"PrintGCDetails", false, "Same as -Xlog:gc*"};

/// After so many, the rest is skipped: a suggestion for each line of a large wrong file would take minutes.
constexpr std::size_t kMostErrors = 20;

/// Not to be taken for misspellings in minivm-lab, which does not link the collector.
constexpr std::string_view kCollectorFlags[] = {"WeakRefPipeline", "ClearWeakInYoung", "MarkByPage"};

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
  } else if (argument == "-verbose:gc") {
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
  const std::string_view name = text.substr(0, text.find('='));
  const bool has_value = name.size() < text.size();

  const FlagBase* flag = find_flag(name);
  if (!flag) {
    const bool turns_off_collector = is_switch && !on && name.ends_with("GC") && why_not_modelled(name);
    if (!is_inert_flag(name) && !turns_off_collector) assign(argument, name, "");
  } else if (flag->type() == "bool") {
    if (!is_switch || has_value) return reject(argument, fmt::format("write -XX:+{0} or -XX:-{0}", name));
    assign(argument, name, on ? "true" : "false");
  } else {
    if (is_switch || !has_value) return reject(argument, fmt::format("write -XX:{}=<{}>", name, flag->type()));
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
  } else if (const auto why = why_not_modelled(name)) {
    // A few of G1's and Shenandoah's flags do exist, so this may be one of those misspelt.
    const std::string_view closest = nearest(name, flag_names());
    const bool is_kin = (name.starts_with("G1") || name.starts_with("Shenandoah")) && closest[0] == name[0];
    reject(argument, is_kin ? fmt::format("{}. Did you mean '{}'?", *why, closest) : std::string(*why));
  } else {
    reject(argument, fmt::format("unknown flag. Did you mean '{}'?", nearest(name, flag_names())));
  }
}

void VmOptions::reject(std::string_view argument, std::string_view why) {
  problems_.errors.push_back(fmt::format("{}: {}", argument, why));
}

void VmOptions::reject_unknown(std::string_view argument, std::span<const std::string_view> callers_options) {
  std::vector<std::string_view> known = {"-Xmx", "-Xms", "-Xss", "-Xlog", "-verbose:gc", "-verbose:class"};
  known.insert(known.end(), callers_options.begin(), callers_options.end());
  reject(argument, fmt::format("unknown option. Did you mean '{}'?", nearest(argument, known)));
}

std::optional<int> VmOptions::finish() {
  run_flag_checks(problems_);
  if (*print_gc) consume_log("-XX:+PrintGC", "gc");
  if (*print_gc_details) consume_log("-XX:+PrintGCDetails", "gc*");
  // A command line that is refused must not touch the last run's log files.
  if (problems_.errors.empty()) start_logging(log_config_, problems_);

  for (const std::string& warning : problems_.warnings) fmt::print(stderr, "minivm: warning: {}\n", warning);
  for (const std::string& error : problems_.errors) fmt::print(stderr, "minivm: {}\n", error);
  if (!problems_.errors.empty()) return 1;

  if (*print_flags_final) fmt::print("{}", flags_final());
  if (*print_flags_markdown) fmt::print("{}", flags_markdown());
  if (wants_log_help_) fmt::print("{}", log_help());
  std::fflush(stdout);
  return *print_flags_markdown || wants_log_help_ ? std::optional(0) : std::nullopt;
}

}  // namespace support
