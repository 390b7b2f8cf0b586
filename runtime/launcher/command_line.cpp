#include "runtime/launcher/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <utility>

#include "runtime/launcher/arguments.h"
#include "runtime/launcher/options.h"
#include "runtime/settings.h"
#include "support/flag_listing.h"
#include "support/vm_options.h"
#include "vm/compilation/flags.h"

namespace runtime {
namespace {

constexpr std::string_view kSourceLauncher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher";

void set_property(std::string_view name, std::string_view value) {
  settings.properties.push_back({std::string(name), std::string(value)});
}

bool is_any(std::string_view argument, std::initializer_list<std::string_view> spellings) {
  return std::find(spellings.begin(), spellings.end(), argument) != spellings.end();
}

class Reader {
public:
  std::variant<Program, ExitStatus> read(Arguments arguments) {
    if (const char* class_path = std::getenv("CLASSPATH")) class_path_ = expand_wildcards(class_path);
    read_variable("JAVA_TOOL_OPTIONS", "Picked up");
    read_variable("JDK_JAVA_OPTIONS", "NOTE: Picked up");
    while (program_.kind == Program::Kind::none && arguments.has_next()) read_argument(arguments.next(), arguments);
    program_.arguments = arguments.rest();
    read_variable("_JAVA_OPTIONS", "Picked up");
    if (wants_jar_ && program_.kind == Program::Kind::none) options_.reject("-jar", "needs the name of a jar file");
    if (wants_source_ && (wants_jar_ || program_.kind == Program::Kind::module))
      throw LaunchError(fmt::format("Option {} is not allowed with --source", wants_jar_ ? "-jar" : "--module"));

    if (const auto status = options_.finish()) return ExitStatus{*status};
    if (help_stream_) {
      fmt::print(help_stream_, "{}\n{}", usage(), support::flags_help());
      return ExitStatus{0};
    }
    if (only_prints_) program_.kind = Program::Kind::none;
    if (program_.kind == Program::Kind::none && !only_prints_ && !program_.settings_option) {
      fmt::print(stderr, "{}", usage());
      return ExitStatus{1};
    }
    if (program_.kind == Program::Kind::source) hand_to_compiler();
    if (*management_server) apply(*find_property_option("--add-modules"), "jdk.management.agent");
    describe_program();
    return program_;
  }

private:
  void read_variable(const char* name, std::string_view notice) {
    const char* value = std::getenv(name);
    if (!value || !*value) return;
    fmt::print(stderr, "{} {}: {}\n", notice, name, value);
    read_options(value, fmt::format("environment variable {}", name));
  }

  void read_options_file(const std::string& path) {
    if (std::exchange(is_in_options_file_, true)) throw LaunchError("A VM options file may not name another");
    read_options(text_of_argument_file(path), fmt::format("the options file `{}'", path));
    is_in_options_file_ = false;
  }

  void read_options(std::string_view text, std::string_view origin) {
    for (Arguments words(split_words(text, origin)); words.has_next();) {
      const std::string word = words.next();
      if (!word.starts_with('-')) throw LaunchError(fmt::format("Cannot specify main class in {}", origin));
      if (decides_what_runs(word)) throw LaunchError(fmt::format("Option {} is not allowed in {}", word, origin));
      read_argument(word, words);
    }
  }

  void read_argument(std::string_view argument, Arguments& rest) {
    if (const auto feature = unsupported_feature(argument)) {
      options_.reject(argument, *feature);
    } else if (!argument.starts_with('-')) {
      read_program(argument);
    } else if (argument.starts_with("--source ")) {
      rest.insert(split_words(argument, "the #! line"));  // the kernel passes all of that line as one word
    } else if (constexpr std::string_view kFile = "-XX:VMOptionsFile="; argument.starts_with(kFile)) {
      read_options_file(std::string(argument.substr(kFile.size())));
    } else if (argument.size() > 3 && is_any(argument.substr(0, 3), {"-mx", "-ms", "-ss"}) &&
               std::isdigit(static_cast<unsigned char>(argument[3]))) {
      rest.insert({fmt::format("-X{}", argument.substr(1))});  // spellings that java has kept from 1.1
    } else if (argument == "--disable-@files") {
      rest.stop_expanding();
    } else if (read_vm_option(argument)) {
      settings.vm_arguments.emplace_back(argument);
    } else if (!read_launcher_option(argument) && !read_option_with_value(argument, rest)) {
      options_.reject_unknown(argument, option_names());
    }
  }

  void read_program(std::string_view name) {
    std::error_code missing;
    const bool is_source = wants_source_ || (name.ends_with(".java") && std::filesystem::exists(name, missing));
    program_.kind = wants_jar_ ? Program::Kind::jar : is_source ? Program::Kind::source : Program::Kind::main_class;
    program_.name = name;
  }

  bool read_vm_option(std::string_view argument) {
    if (constexpr std::string_view kClassPath = "-Djava.class.path="; argument.starts_with(kClassPath)) {
      class_path_ = argument.substr(kClassPath.size());
    } else if (argument.starts_with("-D")) {
      if (argument.starts_with("-Dcom.sun.management")) management_server.set(true);
      const std::size_t equals = std::min(argument.find('='), argument.size());
      set_property(argument.substr(2, equals - 2), argument.substr(std::min(equals + 1, argument.size())));
    } else if (is_any(argument, {"-Xint", "-Xcomp", "-Xmixed"})) {
      vm::use_compiler.set(argument != "-Xint");
      vm::compile_eagerly.set(argument == "-Xcomp");
    } else if (argument.starts_with(kBootAppendOption)) {
      settings.boot_class_path +=
          fmt::format("{}{}", settings.boot_class_path.empty() ? "" : ":", argument.substr(kBootAppendOption.size()));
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
    } else if (is_any(argument, {"--help", "-help", "-h", "-?", "--help-extra", "-X"})) {
      help_stream_ = to_stdout ? stdout : stderr;
    } else if (is_any(argument, {"--version", "-version", "--show-version", "-showversion"})) {
      program_.version = to_stdout ? Program::Version::to_stdout : Program::Version::to_stderr;
      only_prints_ |= argument.find("show") == std::string_view::npos;
    } else if (argument == "-XshowSettings" || argument.starts_with("-XshowSettings:")) {
      program_.settings_option = argument;
    } else if (argument == "--list-modules") {
      program_.lists_modules = only_prints_ = true;
    } else if (argument == "--validate-modules") {
      set_property("jdk.module.validation", "true");
      only_prints_ = true;
    } else if (argument == "--show-module-resolution") {
      set_property("jdk.module.showModuleResolution", "true");
    } else if (argument == "--dry-run") {
      program_.is_dry_run = true;
    } else if (argument == "-Xdiag") {
      set_property("sun.java.launcher.diag", "true");
    } else {
      return false;
    }
    return true;
  }

  /// `--option value`, or `--option=value`.
  bool read_option_with_value(std::string_view argument, Arguments& rest) {
    const std::string_view name = argument.starts_with("--") ? argument.substr(0, argument.find('=')) : argument;
    const PropertyOption* option = find_property_option(name);
    if (!option) return false;

    if (name.size() < argument.size()) {
      apply(*option, argument.substr(name.size() + 1));
    } else if (rest.has_next()) {
      apply(*option, rest.next());
    } else {
      options_.reject(argument, "needs a value");
    }
    return true;
  }

  void apply(const PropertyOption& option, std::string_view value) {
    if (option.name == "--class-path") {
      class_path_ = expand_wildcards(value);
    } else if (option.name == "--module") {
      set_property(option.property, value.substr(0, value.find('/')));
      program_.kind = Program::Kind::module;
      program_.name = value;
    } else if (option.name == "--describe-module") {
      program_.described_module = value;
      only_prints_ = true;
    } else {
      wants_source_ |= option.name == "--source";
      if (option.name == "--patch-module") settings.module_patches.emplace_back(value);
      const std::string number = option.accumulates ? fmt::format(".{}", uses_[option.property]++) : "";
      set_property(std::string(option.property) + number, value);
      settings.vm_arguments.push_back(fmt::format("{}={}", option.name, value));
    }
  }

  /// The JDK's compiler runs the file, with minivm's own classes at the end of the class path.
  void hand_to_compiler() {
    program_.arguments.insert(program_.arguments.begin(), program_.name);
    program_.name = kSourceLauncher;
    apply(*find_property_option("--add-modules"), "ALL-DEFAULT");
    set_property("sun.java.launcher.mode", "source");
    class_path_ = fmt::format("{}:{}", class_path_.value_or("."), (own_home() / "lib/minivm.jar").string());
  }

  void describe_program() const {
    if (program_.kind == Program::Kind::jar) {
      set_property("java.class.path", program_.name);
    } else if (class_path_) {
      set_property("java.class.path", *class_path_);
    }
    std::string command = program_.name;
    for (const std::string& argument : program_.arguments) command += " " + argument;
    set_property("sun.java.command", command);
  }

  support::VmOptions options_;
  Program program_;
  std::optional<std::string> class_path_;
  std::map<std::string_view, int> uses_;  ///< of the options that accumulate, by property
  std::FILE* help_stream_ = nullptr;
  bool is_in_options_file_ = false;
  bool wants_jar_ = false;
  bool wants_source_ = false;
  bool only_prints_ = false;
};

}  // namespace

std::variant<Program, ExitStatus> read_command_line(const std::vector<std::string>& arguments) {
  return Reader().read(Arguments(arguments));
}

}  // namespace runtime
