/// What the command line tells the class library, as opposed to the flags that it sets in the VM.
///
/// Threads: the launcher writes these before any other thread starts.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/flag.h"

namespace runtime {

struct Property {
  std::string name;
  std::string value;
};

/// The -ea and -da options. Names have dots; of two rules for one name, the later wins.
struct Assertions {
  struct Rule {
    std::string name;
    bool enabled;
  };
  std::vector<Rule> classes;
  std::vector<Rule> packages;
  bool user_default = false;
  bool system_default = false;

  bool enabled_for(std::string_view class_name, bool is_system) const;
};

struct Settings {
  std::vector<Property> properties;  ///< of two values, the later wins
  std::vector<std::string> vm_arguments;
  std::vector<std::string> module_patches;  ///< each MODULE=PATH
  std::string boot_class_path;
  Assertions assertions;
  bool preview_enabled = false;
  bool finalization_enabled = true;
};
inline Settings settings;

/// Whether to start the JMX agent, as any property under com.sun.management asks.
extern support::Flag<bool> management_server;

/// The folder above the executable's: the build folder, or an installed tree.
const std::filesystem::path& own_home();
/// Where the class library is: in own_home(), whose bin/java is minivm, unless the environment's MINIVM_JDK names
/// another JDK.
const std::string& java_home();
/// The path of a file in its lib folder.
std::string jdk_library(std::string_view file_name);

/// The system properties that the VM contributes, then those of the command line.
std::vector<Property> system_properties();

}  // namespace runtime
