#include "support/log_config.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "support/text.h"

namespace support {
namespace {

using Names = std::span<const std::string_view>;
using Kind = LogOutputConfig::Kind;

constexpr std::string_view kLevels[] = {"trace", "debug", "info", "warning", "error", "off"};
constexpr std::string_view kDecorators[] = {"time",         "utctime",   "uptime",      "timemillis",
                                            "uptimemillis", "timenanos", "uptimenanos", "hostname",
                                            "pid",          "tid",       "level",       "tags"};
constexpr std::string_view kShortDecorators[] = {"t", "utc", "u", "tm", "um", "tn", "un", "hn", "p", "ti", "l", "tg"};
constexpr std::string_view kOutputOptions[] = {"filecount", "filesize", "foldmultilines"};

/// Accepted so that HotSpot's command lines run. Most select nothing here.
constexpr std::string_view kStandardTags =
    "add age alloc annotation aot arguments array attach barrier blocks bot breakpoint bytecode cause cds census "
    "class classhisto cleanup codecache compaction compilation condy constantpool constraints container continuations "
    "coops cpu cset data datacreation dcmd decoder defaultmethods deoptimization dependencies director dump dynamic "
    "ergo event exceptions exit fastlock finalizer fingerprint free freelist gc handshake hashtables heap heapdump "
    "humongous ihop iklass indy init inlinecache inlining install interpreter ir itables jfr jit jmethod jni jvmci "
    "jvmti lambda library link liveness load loader logging malloc map mark marking membername memops metadata "
    "metaspace methodcomparator methodhandles methodtrace mirror mmu module monitorinflation monitormismatch "
    "monitortable native nestmates nmethod nmt normalize numa objecttagging obsolete oldobject oom oopmap oops "
    "oopstorage os osr owner page pagesize parser patch path perf periodic phases plab placeholders preempt preorder "
    "preview promotion ptrqueue purge record redefine ref refine region reloc remset resolve safepoint sampling "
    "scavenge sealed setting smr stackbarrier stackmap stacktrace stackwalk start startup startuptime state stats "
    "streaming stringdedup stringtable stubs subclass survivor suspend sweep symboltable system table task thread "
    "throttle timer tlab tracking training trimnative unload unmap unshareable update valuebasedclasses verification "
    "verify vmmutex vmoperation vmthread vtables vtablestubs";

std::vector<std::string_view> sorted_once(std::vector<std::string_view> names) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::vector<std::string_view> known_tags() {
  std::vector<std::string_view> tags = split(kStandardTags, ' ');
  for (const std::string_view tag : declared_log_tags()) tags.push_back(tag);
  return sorted_once(std::move(tags));
}

/// As in HotSpot, only a file's name has a case.
std::string lowered(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::size_t index_of(std::string_view what, std::string_view name, Names names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end())
    throw std::invalid_argument(fmt::format("unknown {} '{}'. Did you mean '{}'?", what, name, nearest(name, names)));
  return found - names.begin();
}

/// The four fields between colons. Double quotes protect a colon in a file's name.
std::vector<std::string> fields_of(std::string_view specification) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (const char c : specification) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == ':' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  if (quoted) throw std::invalid_argument("a closing quote is missing");
  if (fields.size() > 4) throw std::invalid_argument("expected -Xlog:SELECTORS:OUTPUT:DECORATORS:OPTIONS");
  fields.resize(4);
  return fields;
}

LogSelector parse_selector(std::string_view text) {
  LogSelector selector;
  if (const std::size_t equals = text.find('='); equals != text.npos) {
    selector.level = static_cast<Level>(index_of("level", text.substr(equals + 1), kLevels));
    text = text.substr(0, equals);
  }
  selector.allows_more_tags = text == "all" || text.ends_with('*');
  text.remove_suffix(text.ends_with('*'));
  if (text == "all") return selector;
  const std::vector<std::string_view> known = known_tags();
  for (const std::string_view tag : split(text, '+')) selector.tags.emplace(known[index_of("tag", tag, known)]);
  return selector;
}

std::set<Decorator> parse_decorators(std::string_view text) {
  std::set<Decorator> decorators;
  if (text == "none") return decorators;
  for (const std::string_view name : split(text, ',')) {
    const bool is_short = std::count(std::begin(kShortDecorators), std::end(kShortDecorators), name) != 0;
    decorators.insert(static_cast<Decorator>(index_of("decorator", name, is_short ? kShortDecorators : kDecorators)));
  }
  return decorators;
}

void parse_output_option(std::string_view text, LogOutputConfig& output) {
  const std::vector<std::string_view> parts = split(text, '=');
  const std::string_view name = kOutputOptions[index_of("output option", parts[0], kOutputOptions)];
  if (name == "foldmultilines") {
    if (parts.size() != 2 || (parts[1] != "true" && parts[1] != "false"))
      throw std::invalid_argument("foldmultilines is true or false");
    output.folds_lines = parts[1] == "true";
    return;
  }
  const auto value = parts.size() == 2 ? parse_size(parts[1]) : std::nullopt;
  if (!value) throw std::invalid_argument(fmt::format("{} needs a number", parts[0]));
  if (name == "filecount") {
    output.file_count = value->count();
  } else {
    output.file_size = *value;
  }
}

LogOutputConfig& find_or_add_output(std::vector<LogOutputConfig>& outputs, std::string_view name) {
  LogOutputConfig wanted;
  if (name == "stderr" || name == "#1") {
    wanted.kind = Kind::standard_error;
  } else if (!name.empty() && name != "stdout" && name != "#0") {
    wanted.kind = Kind::file;
    wanted.path = name.substr(name.starts_with("file=") ? name.find('=') + 1 : 0);
    if (wanted.path.empty()) throw std::invalid_argument("file= needs a file name");
  }
  for (LogOutputConfig& output : outputs)
    if (output.kind == wanted.kind && output.path == wanted.path) return output;
  return outputs.emplace_back(wanted);
}

}  // namespace

Level LogOutputConfig::level_for(Names tags) const {
  Level level = Level::off;
  for (const LogSelector& selector : selectors) {
    const std::size_t shared =
        std::count_if(tags.begin(), tags.end(), [&](std::string_view tag) { return selector.tags.contains(tag); });
    if (shared == selector.tags.size() && (selector.allows_more_tags || shared == tags.size())) level = selector.level;
  }
  return level;
}

std::optional<std::string> LogConfig::add(std::string_view specification) try {
  if (specification == "disable") {
    outputs.clear();
    return std::nullopt;
  }
  const std::vector<std::string> fields = fields_of(specification);
  const std::string selectors = fields[0].empty() ? "all" : lowered(fields[0]);
  LogOutputConfig& output = find_or_add_output(outputs, fields[1]);
  for (const std::string_view selector : split(selectors, ',')) output.selectors.push_back(parse_selector(selector));
  if (!fields[2].empty()) output.decorators = parse_decorators(lowered(fields[2]));
  if (!fields[3].empty())
    for (const std::string_view option : split(fields[3], ',')) parse_output_option(option, output);
  return std::nullopt;
} catch (const std::invalid_argument& error) {
  return error.what();
}

std::string_view level_name(Level level) { return kLevels[static_cast<std::size_t>(level)]; }

std::string log_help() {
  return fmt::format(
      "-Xlog[:SELECTORS[:OUTPUT[:DECORATORS[:OPTIONS]]]]\n"
      "  SELECTORS   TAG[+TAG...][*][=LEVEL], separated by commas. A star allows further tags; 'all' is every log\n"
      "  OUTPUT      stdout, stderr or file=NAME. In a name, %p is the process id, %t the start time, %hn the host\n"
      "  DECORATORS  none, or some of: {}\n"
      "  OPTIONS     filecount=N,filesize=SIZE,foldmultilines=true\n"
      "Levels: {}\n"
      "Tags: {}\n"
      "HotSpot's other tags are accepted, and select nothing.\n"
      "-Xlog:disable turns off everything before it, warnings too.\n",
      join(kDecorators, ", "), join(kLevels, ", "), join(sorted_once(declared_log_tags()), ", "));
}

}  // namespace support
