#include "runtime/settings.h"

#include <fmt/core.h>

#include <cstdlib>
#include <optional>

#include "support/files.h"
#include "support/flag.h"
#include "vm/compilation/flags.h"

namespace runtime {

support::Flag<bool> management_server{"ManagementServer", false,
                                      "Start the JMX agent, as -Dcom.sun.management.jmxremote does"};

namespace {

support::Flag<std::int64_t> box_cache_max{"AutoBoxCacheMax", 127, 0, INT32_MAX,
                                          "The largest int whose Integer is cached"};
support::Flag<support::Bytes> max_direct_memory_size{"MaxDirectMemorySize", support::Bytes{0},
                                                     "The most memory in direct buffers; if unset, as much as -Xmx"};

std::optional<bool> last_rule(const std::vector<Assertions::Rule>& rules, std::string_view name) {
  for (auto rule = rules.rbegin(); rule != rules.rend(); ++rule)
    if (rule->name == name) return rule->enabled;
  return std::nullopt;
}

std::string_view enclosing_package(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(0, dot);
}

std::string library_path() {
  const std::string standard = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib";
  const char* users = std::getenv("LD_LIBRARY_PATH");
  return users ? fmt::format("{}:{}", users, standard) : standard;
}

const char* execution_mode() {
  if (!*vm::use_compiler) return "interpreted mode";
  return *vm::compile_eagerly ? "compiled mode" : "mixed mode";
}

}  // namespace

bool Assertions::enabled_for(std::string_view class_name, bool is_system) const {
  if (const auto enabled = last_rule(classes, class_name)) return *enabled;
  std::string_view package = enclosing_package(class_name);
  do {
    if (const auto enabled = last_rule(packages, package)) return *enabled;
    package = enclosing_package(package);
  } while (!package.empty());
  return is_system ? system_default : user_default;
}

const std::filesystem::path& own_home() {
  static const std::filesystem::path home = support::own_executable().parent_path().parent_path();
  return home;
}

const std::string& java_home() {
  static const std::string home = []() -> std::string {
    const std::filesystem::path own_modules = own_home() / "lib/modules";
    std::error_code missing;
    const char* chosen = std::getenv("MINIVM_JDK");
    if (chosen && *chosen && !equivalent(own_modules, std::filesystem::path(chosen) / "lib/modules", missing))
      return chosen;
    return is_regular_file(own_modules) ? own_home().string() : MINIVM_JDK;
  }();
  return home;
}

std::string jdk_library(std::string_view file_name) {
  // The build folder has links, and a library looks for those that it needs beside itself.
  std::error_code missing;
  const std::string path = fmt::format("{}/lib/{}", java_home(), file_name);
  const std::filesystem::path target = std::filesystem::canonical(path, missing);
  return missing ? path : target.string();
}

std::vector<Property> system_properties() {
  std::vector<Property> properties = {
      {"java.home", java_home()},
      {"sun.boot.library.path", java_home() + "/lib"},
      {"java.library.path", library_path()},
      {"java.class.path", ""},
      {"java.vm.name", "minivm"},
      {"java.vm.vendor", "The minivm project"},
      {"java.vm.version", MINIVM_VERSION},
      {"java.vm.info", execution_mode()},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", "25"},
      {"jdk.debug", "release"},
      {"sun.java.launcher", "SUN_STANDARD"},
  };
  if (*vm::use_compiler) properties.push_back({"sun.management.compiler", "minivm LLVM compiler"});
  if (!settings.boot_class_path.empty()) properties.push_back({"jdk.boot.class.path.append", settings.boot_class_path});
  if (max_direct_memory_size.is_set())
    properties.push_back({"sun.nio.MaxDirectMemorySize", std::to_string(max_direct_memory_size->count())});
  // With a display, the library would draw even its images through X11.
  if (std::getenv("DISPLAY")) properties.push_back({"java.awt.headless", "true"});
  if (box_cache_max.is_set()) properties.push_back({"java.lang.Integer.IntegerCache.high", box_cache_max.value_text()});
  properties.insert(properties.end(), settings.properties.begin(), settings.properties.end());
  return properties;
}

}  // namespace runtime
