#include "runtime/launcher/options.h"

#include <algorithm>

namespace runtime {
namespace {

constexpr PropertyOption kPropertyOptions[] = {
    {"-cp", "java.class.path"},
    {"-classpath", "java.class.path"},
    {"--class-path", "java.class.path"},
    {"-m", "jdk.module.main"},
    {"--module", "jdk.module.main"},
    {"-p", "jdk.module.path"},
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
};

}  // namespace

const PropertyOption* find_property_option(std::string_view name) {
  for (const PropertyOption& option : kPropertyOptions)
    if (option.name == name) return &option;
  return nullptr;
}

std::optional<std::string_view> unsupported_feature(std::string_view argument) {
  const auto starts_with = [&](std::initializer_list<std::string_view> prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return argument.starts_with(prefix); });
  };
  if (starts_with({"-javaagent", "-agentlib", "-agentpath", "-Xrun", "-Xdebug"}))
    return "agents, debuggers and JVMTI are not supported";
  if (starts_with({"-splash"})) return "splash screens and AWT are not supported";
  if (starts_with({"@"})) return "argument files are not available in this version";
  if (starts_with({"--source"})) return kNoSourceMode;
  if (starts_with({"--patch-module", "-Xbootclasspath"}))
    return "changing the classes of a module or of the boot loader is not available in this version";
  if (starts_with({"--finalization"}) && argument != "--finalization=enabled" && argument != "--finalization=disabled")
    return "finalization is either enabled or disabled";
  if (starts_with({"--list-modules", "--describe-module", "--validate-modules", "--show-module-resolution", "--dry-run",
                   "-XshowSettings", "-Xcheck:jni", "-Xverify", "-noverify", "-verbose:jni", "-verbose:module"}))
    return "this option of java is not available in this version";
  return std::nullopt;
}

std::vector<std::string_view> option_names() {
  std::vector<std::string_view> names = {
      "-jar", "-ea", "-da", "-esa", "-dsa", "-Xint", "-Xcomp", "-Xmixed", "--help", "--version", "--enable-preview"};
  for (const PropertyOption& option : kPropertyOptions) names.push_back(option.name);
  return names;
}

std::string_view usage() {
  return R"(Usage: minivm [OPTIONS] CLASS [ARGS...]
       minivm [OPTIONS] -jar FILE [ARGS...]
       minivm [OPTIONS] -m MODULE[/CLASS] [ARGS...]

Options, as for java:
  -cp, --class-path PATH     Folders and jars, separated by ':'. FOLDER/* means all its jars
  -p, --module-path PATH     Folders of modules
  --add-modules, --add-opens, --add-exports, --add-reads, --limit-modules, --enable-native-access
  -DNAME=VALUE               Set a system property
  -ea, -da [:CLASS|:PKG...]  Enable or disable assertions; -esa and -dsa for the JDK's own
  --enable-preview           Allow classes that use preview features
  -Xmx, -Xms, -Xss SIZE      The largest heap, the initial heap and a thread's stack, as in -Xmx512m
  -Xint, -Xcomp, -Xmixed     Only interpret, compile early, or compile what is hot
  -Xlog:SELECTION            Log, as in -Xlog:gc*. See -Xlog:help
  -verbose:gc                Same as -Xlog:gc
  --version, --show-version  Print the version, and then stop or go on
  --help                     Print this, and the -XX flags

Environment:
  CLASSPATH                  The class path, unless an option gives one
  MINIVM_JDK                 The JDK 25 whose class library to use
)";
}

}  // namespace runtime
