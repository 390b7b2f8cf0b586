#include "runtime/launcher/options.h"

#include <algorithm>

namespace runtime {
namespace {

constexpr PropertyOption kPropertyOptions[] = {
    {"--class-path", "java.class.path"},
    {"--module", "jdk.module.main"},
    {"--describe-module"},
    {"--source", "jdk.internal.javac.source"},
    {"--module-path", "jdk.module.path"},
    {"--upgrade-module-path", "jdk.module.upgrade.path"},
    {"--limit-modules", "jdk.module.limitmods"},
    {"--illegal-native-access", "jdk.module.illegal.native.access"},
    {"--sun-misc-unsafe-memory-access", "sun.misc.unsafe.memory.access"},
    {"--add-modules", "jdk.module.addmods", true},
    {"--add-opens", "jdk.module.addopens", true},
    {"--add-exports", "jdk.module.addexports", true},
    {"--add-reads", "jdk.module.addreads", true},
    {"--enable-native-access", "jdk.module.enable.native.access", true},
    {"--patch-module", "jdk.module.patch", true},
};

constexpr std::pair<std::string_view, std::string_view> kShortForms[] = {
    {"-cp", "--class-path"}, {"-classpath", "--class-path"}, {"-m", "--module"},
    {"-p", "--module-path"}, {"-d", "--describe-module"},
};

}  // namespace

const PropertyOption* find_property_option(std::string_view name) {
  for (const auto& [short_form, long_form] : kShortForms)
    if (name == short_form) name = long_form;
  for (const PropertyOption& option : kPropertyOptions)
    if (option.name == name) return &option;
  return nullptr;
}

std::optional<std::string_view> unsupported_feature(std::string_view argument) {
  const auto starts_with = [&](std::initializer_list<std::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return argument.starts_with(prefix); });
  };
  if (starts_with({"-javaagent", "-agentlib", "-agentpath", "-Xrun"}))
    return "agents, debuggers and JVMTI are not supported";
  if (starts_with({"-splash"})) return "windows on a screen are not supported";
  if (starts_with({"-Xbootclasspath"}) && !argument.starts_with(kBootAppendOption))
    return "the boot class path can only be added to, with -Xbootclasspath/a:PATH. See also --patch-module";
  if (starts_with({"--finalization"}) && argument != "--finalization=enabled" && argument != "--finalization=disabled")
    return "finalization is either enabled or disabled";
  if (starts_with({"-Xcheck:jni", "-verbose:jni", "-verbose:module"})) return "this option of java is not supported";
  return std::nullopt;
}

bool decides_what_runs(std::string_view argument) {
  constexpr std::string_view kNames[] = {"-jar", "-m", "--module",     "--dry-run", "-h",       "-help",
                                         "-?",   "-X", "--help-extra", "--help",    "-version", "--version"};
  return std::ranges::count(kNames, argument.substr(0, argument.find('='))) != 0;
}

std::vector<std::string_view> option_names() {
  std::vector<std::string_view> names = {
      "-jar", "-ea", "-da", "-esa", "-dsa", "-Xint", "-Xcomp", "-Xmixed", "--help", "--version", "--enable-preview"};
  for (const PropertyOption& option : kPropertyOptions) names.push_back(option.name);
  for (const auto& [short_form, long_form] : kShortForms) names.push_back(short_form);
  return names;
}

std::string_view usage() {
  return R"(Usage: minivm [OPTIONS] CLASS [ARGS...]
       minivm [OPTIONS] -jar FILE [ARGS...]
       minivm [OPTIONS] -m MODULE[/CLASS] [ARGS...]
       minivm [OPTIONS] FILE.java [ARGS...]

Options, as for java:
  -cp, --class-path PATH     Folders and jars, separated by ':'. FOLDER/* means all its jars
  -p, --module-path PATH     Folders of modules
  --add-modules, --add-opens, --add-exports, --add-reads, --limit-modules, --enable-native-access
  --patch-module MODULE=PATH Add classes to a module, or replace some
  -Xbootclasspath/a:PATH     Add classes to the boot loader
  --source VERSION           Run the file as source of that Java version, whatever its name
  @FILE                      Read more arguments from a file
  -DNAME=VALUE               Set a system property
  -ea, -da [:CLASS|:PKG...]  Enable or disable assertions; -esa and -dsa for the JDK's own
  --enable-preview           Allow classes that use preview features
  -Xmx, -Xms, -Xss SIZE      The largest heap, the initial heap and a thread's stack, as in -Xmx512m
  -Xint, -Xcomp, -Xmixed     Only interpret, compile early, or compile what is hot
  -Xlog:SELECTION            Log, as in -Xlog:gc*. See -Xlog:help
  -verbose:gc                Same as -Xlog:gc
  --version, --show-version  Print the version, and then stop or go on
  --list-modules, --describe-module MODULE, --validate-modules, --show-module-resolution, --dry-run, -XshowSettings
  --help                     Print this, and the -XX flags

Environment:
  CLASSPATH                  The class path, unless an option gives one
  JDK_JAVA_OPTIONS           Options that go before the others; JAVA_TOOL_OPTIONS too, and _JAVA_OPTIONS after them
  MINIVM_JDK                 Another JDK 25, whose class library to use. It is then java.home, and its bin/java is not minivm
)";
}

}  // namespace runtime
