#include "runtime/launcher/tools.h"

#include <algorithm>
#include <filesystem>

#include "runtime/launcher/arguments.h"
#include "runtime/launcher/options.h"

namespace runtime {
namespace {

struct Tool {
  std::string_view name;
  std::string_view main_class;
};

/// cmake/JavaHome.cmake makes a link for each.
constexpr Tool kTools[] = {
    {"jar", "jdk.jartool/sun.tools.jar.Main"},
    {"javac", "jdk.compiler/com.sun.tools.javac.Main"},
    {"jarsigner", "jdk.jartool/sun.security.tools.jarsigner.Main"},
    {"javadoc", "jdk.javadoc/jdk.javadoc.internal.tool.Main"},
    {"jdeps", "jdk.jdeps/com.sun.tools.jdeps.Main"},
    {"keytool", "java.base/sun.security.tools.keytool.Main"},
    {"javap", "jdk.jdeps/com.sun.tools.javap.Main"},
};

}  // namespace

std::optional<std::vector<std::string>> tool_command_line(const std::string& executable,
                                                          const std::vector<std::string>& arguments) {
  const Tool* tool = std::ranges::find(kTools, std::filesystem::path(executable).filename().string(), &Tool::name);
  if (tool == std::end(kTools)) return std::nullopt;

  std::vector<std::string> for_vm = {"--add-modules=ALL-DEFAULT"};
  std::vector<std::string> for_tool = {"-m", std::string(tool->main_class)};
  for (const std::string& argument : arguments) {
    if (argument.starts_with("-J")) {
      for_vm.push_back(argument.substr(2));
      continue;
    }
    // The tools leave wildcards to their launcher.
    const PropertyOption* previous = find_property_option(for_tool.back());
    for_tool.push_back(previous && previous->property == "java.class.path" ? expand_wildcards(argument) : argument);
  }
  for_vm.insert(for_vm.end(), for_tool.begin(), for_tool.end());
  return for_vm;
}

}  // namespace runtime
