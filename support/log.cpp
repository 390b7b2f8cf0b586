#include "support/log.h"

#include <algorithm>
#include <list>
#include <mutex>
#include <system_error>

#include "support/log_config.h"
#include "support/log_output.h"
#include "support/problems.h"
#include "support/text.h"

namespace support {

/// What all logs with the same tags share.
struct Log::TagSet {
  std::vector<std::string_view> tags;
  std::string label;
  std::vector<std::pair<LogOutput*, Level>> outputs;
  std::atomic<Level> threshold = Level::off;
};

namespace {

struct Registry {
  std::mutex mutex;
  std::list<Log::TagSet> tag_sets;
  std::list<LogOutput> outputs;

  Registry() { outputs.emplace_back(LogConfig{}.outputs.front()); }

  void connect(Log::TagSet& set) {
    set.outputs.clear();
    Level lowest = Level::off;
    for (LogOutput& output : outputs) {
      const Level level = output.config().level_for(set.tags);
      set.outputs.emplace_back(&output, level);
      lowest = std::min(lowest, level);
    }
    set.threshold.store(lowest, std::memory_order_relaxed);
  }

  LogOutput& standard_output() {
    for (LogOutput& output : outputs)
      if (output.config().kind == LogOutputConfig::Kind::standard_output) return output;
    return outputs.emplace_back(LogOutputConfig{});
  }
};

/// Never destroyed: threads may still log while the process exits.
Registry& registry() {
  static Registry& instance = *new Registry;
  return instance;
}

}  // namespace

Log::Log(std::initializer_list<std::string_view> tags) {
  const std::lock_guard lock(registry().mutex);
  std::list<TagSet>& sets = registry().tag_sets;
  const std::string label = join(tags, ",");
  auto set = std::find_if(sets.begin(), sets.end(), [&](const TagSet& other) { return other.label == label; });
  if (set == sets.end()) {
    set = sets.emplace(sets.end());
    set->tags = tags;
    set->label = label;
    registry().connect(*set);
  }
  tag_set_ = &*set;
  threshold_ = &set->threshold;
}

void Log::write_message(Level level, fmt::string_view format, fmt::format_args args) const {
  const std::string message = fmt::vformat(format, args);
  const std::lock_guard lock(registry().mutex);
  for (const auto& [output, wanted] : tag_set_->outputs) {
    if (level >= wanted) output->write(level, tag_set_->label, message);
  }
}

bool Log::is_verbose() const {
  const std::lock_guard lock(registry().mutex);
  return registry().standard_output().config().level_for(tag_set_->tags) <= Level::info;
}

void Log::set_verbose(bool wanted) const {
  const std::lock_guard lock(registry().mutex);
  LogSelector selector{.level = wanted ? Level::info : Level::off};
  for (const std::string_view tag : tag_set_->tags) selector.tags.emplace(tag);
  registry().standard_output().select(std::move(selector));
  for (TagSet& set : registry().tag_sets) registry().connect(set);
}

void start_logging(const LogConfig& config, Problems& problems) {
  const std::lock_guard lock(registry().mutex);
  registry().outputs.clear();
  for (const LogOutputConfig& output : config.outputs) {
    try {
      registry().outputs.emplace_back(output);
    } catch (const std::system_error& error) {
      problems.errors.push_back(fmt::format("-Xlog: cannot write to '{}': {}", output.path, error.code().message()));
    }
  }
  for (Log::TagSet& set : registry().tag_sets) registry().connect(set);
}

std::vector<std::string_view> declared_log_tags() {
  const std::lock_guard lock(registry().mutex);
  std::vector<std::string_view> tags;
  for (const Log::TagSet& set : registry().tag_sets) tags.insert(tags.end(), set.tags.begin(), set.tags.end());
  return tags;
}

}  // namespace support
