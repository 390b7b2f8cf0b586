#include "runtime/launcher/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "runtime/launcher/options.h"
#include "runtime/settings.h"
#include "support/flag_listing.h"
#include "support/text.h"
#include "support/vm_options.h"
#include "vm/compilation/flags.h"

namespace runtime {
namespace {

/// An entry `folder/*` stands for the jars in that folder.
std::string expand_wildcards(std::string_view class_path) {
  std::vector<std::string> entries;
  for (const std::string_view entry : support::split(class_path, ':')) {
    std::vector<std::string> jars;
    if (entry == "*" || entry.ends_with("/*")) {
      const std::string folder(entry.substr(0, entry.size() - 1));
      std::error_code unreadable;
      for (const auto& file : std::filesystem::directory_iterator(folder + ".", unreadable))
        if (file.path().extension() == ".jar" || file.path().extension() == ".JAR")
          jars.push_back(folder + file.path().filename().string());
      std::sort(jars.begin(), jars.end());
    }
    if (jars.empty()) jars.emplace_back(entry);
    entries.insert(entries.end(), jars.begin(), jars.end());
  }
  return support::join(std::vector<std::string_view>(entries.begin(), entries.end()), ":");
}

void set_property(std::string_view name, std::string_view value) {
  settings.properties.push_back({std::string(name), std::string(value)});
}

bool is_any(std::string_view argument, std::initializer_list<std::string_view> spellings) {
  return std::find(spellings.begin(), spellings.end(), argument) != spellings.end();
}

class Reader {
public:
  explicit Reader(std::span<const std::string_view> arguments) : rest_(arguments) {}

  std::variant<Program, ExitStatus> read() {
    if (const char* class_path = std::getenv("CLASSPATH"))
      set_property("java.class.path", expand_wildcards(class_path));
    while (!rest_.empty() && program_.kind == Program::Kind::none) read_argument(next());
    program_.arguments.assign(rest_.begin(), rest_.end());
    if (wants_jar_ && program_.kind == Program::Kind::none) options_.reject("-jar", "needs the name of a jar file");

    if (const auto status = options_.finish()) return ExitStatus{*status};
    if (help_stream_) {
      fmt::print(help_stream_, "{}\n{}", usage(), support::flags_help());
      return ExitStatus{0};
    }
    if (only_version_) program_.kind = Program::Kind::none;
    if (program_.kind == Program::Kind::none && !only_version_) {
      fmt::print(stderr, "{}", usage());
      return ExitStatus{1};
    }
    describe_program();
    return program_;
  }

private:
  std::string_view next() {
    const std::string_view argument = rest_.front();
    rest_ = rest_.subspan(1);
    return argument;
  }

  void read_argument(std::string_view argument) {
    if (const auto feature = unsupported_feature(argument)) {
      options_.reject(argument, *feature);
    } else if (!argument.starts_with('-')) {
      read_program(argument);
    } else if (read_vm_option(argument)) {
      settings.vm_arguments.emplace_back(argument);
    } else if (!read_launcher_option(argument) && !read_option_with_value(argument)) {
      options_.reject_unknown(argument, option_names());
    }
  }

  void read_program(std::string_view name) {
    program_.kind = wants_jar_ ? Program::Kind::jar : Program::Kind::main_class;
    program_.name = name;
    std::error_code missing;
    if (!wants_jar_ && name.ends_with(".java") && std::filesystem::exists(name, missing))
      options_.reject(name, kNoSourceMode);
  }

  bool read_vm_option(std::string_view argument) {
    if (argument.starts_with("-D")) {
      const std::size_t equals = std::min(argument.find('='), argument.size());
      set_property(argument.substr(2, equals - 2), argument.substr(std::min(equals + 1, argument.size())));
    } else if (is_any(argument, {"-Xint", "-Xcomp", "-Xmixed"})) {
      vm::use_compiler.set(argument != "-Xint");
      vm::compile_eagerly.set(argument == "-Xcomp");
    } else if (argument == "--enable-preview") {
      settings.preview_enabled = true;
    } else if (argument == "--finalization=enabled" || argument == "--finalization=disabled") {
      settings.finalization_enabled = argument.ends_with("enabled");
    } else {
      return read_assertion_option(argument) || options_.consume(argument);
    }
    return true;
  }

  static bool read_assertion_option(std::string_view argument) {
    Assertions& assertions = settings.assertions;
    const bool enabled = argument.starts_with("-e");
    if (is_any(argument, {"-esa", "-dsa", "-enablesystemassertions", "-disablesystemassertions"})) {
      assertions.system_default = enabled;
      return true;
    }
    const std::string_view option = argument.substr(0, argument.find(':'));
    if (!is_any(option, {"-ea", "-da", "-enableassertions", "-disableassertions"})) return false;

    const std::string target(argument.substr(std::min(option.size() + 1, argument.size())));
    if (target.empty()) {
      assertions.user_default = enabled;
    } else if (target.ends_with("...")) {
      assertions.packages.push_back({target.substr(0, target.size() - 3), enabled});
    } else {
      assertions.classes.push_back({target, enabled});
    }
    return true;
  }

  bool read_launcher_option(std::string_view argument) {
    // As with java, the spellings with two dashes print to standard output.
    const bool to_stdout = argument.starts_with("--");
    if (argument == "-jar") {
      wants_jar_ = true;
    } else if (is_any(argument, {"--help", "-help", "-h", "-?"})) {
      help_stream_ = to_stdout ? stdout : stderr;
    } else if (is_any(argument, {"--version", "-version", "--show-version", "-showversion"})) {
      program_.version = to_stdout ? Program::Version::to_stdout : Program::Version::to_stderr;
      only_version_ |= argument.find("show") == std::string_view::npos;
    } else {
      return false;
    }
    return true;
  }

  /// `--option value`, or `--option=value`.
  bool read_option_with_value(std::string_view argument) {
    const std::string_view name = argument.starts_with("--") ? argument.substr(0, argument.find('=')) : argument;
    const PropertyOption* option = find_property_option(name);
    if (!option) return false;

    const bool is_joined = name.size() < argument.size();
    if (!is_joined && rest_.empty()) {
      options_.reject(argument, "needs a value");
      return true;
    }
    const std::string_view value = is_joined ? argument.substr(name.size() + 1) : next();
    if (option->property == "java.class.path") {
      set_property(option->property, expand_wildcards(value));
    } else if (option->property == "jdk.module.main") {
      set_property(option->property, value.substr(0, value.find('/')));
      program_.kind = Program::Kind::module;
      program_.name = value;
    } else {
      const std::string number = option->accumulates ? fmt::format(".{}", uses_[option->property]++) : "";
      set_property(std::string(option->property) + number, value);
      settings.vm_arguments.push_back(fmt::format("{}={}", name, value));
    }
    return true;
  }

  void describe_program() const {
    if (program_.kind == Program::Kind::jar) set_property("java.class.path", program_.name);
    std::string command = program_.name;
    for (const std::string& argument : program_.arguments) command += " " + argument;
    set_property("sun.java.command", command);
  }

  std::span<const std::string_view> rest_;
  support::VmOptions options_;
  Program program_;
  std::map<std::string_view, int> uses_;  ///< of the options that accumulate, by property
  std::FILE* help_stream_ = nullptr;
  bool wants_jar_ = false;
  bool only_version_ = false;
};

}  // namespace

std::variant<Program, ExitStatus> read_command_line(std::span<const std::string_view> arguments) {
  return Reader(arguments).read();
}

}  // namespace runtime
