/// What a run reads, as far as its command line and its VM's folder show.
#pragma once

#include "lab/sweep/plan.h"

namespace lab {

struct Source {
  enum class Kind {
    installed,   ///< a file of a VM or of the simulator
    file,        ///< a script, a header, a jar
    collector,   ///< the FILE.cpp of -XX:Collector
    variable,    ///< of the environment; its path is `$NAME`
    jars,        ///< those in a folder, for `lib/*`
    classes,     ///< those under a folder of the class path
    java_files,  ///< those that the source launcher may compile
    data,        ///< a file or folder among the program's arguments, which it may as well write
  };

  Kind kind;
  std::string path;      ///< as the command names it, so from the working directory
  std::string spelling;  ///< of a collector's path, by which the VM caches it

  /// Whether a file of this name would be part of it.
  bool covers(const fs::path& name) const;
  /// Those that exist, named from `directory` as it is.
  std::vector<std::string> files(const fs::path& directory) const;
  /// False for a folder that holds much else besides.
  bool minds_new_files() const { return kind != Kind::java_files && !(kind == Kind::classes && path == "."); }

  friend auto operator<=>(const Source&, const Source&) = default;
};

/// The same for all runs of one program under one configuration.
std::vector<Source> sources_of(const Plan& plan, const Job& job);

/// Those of the plan's inputs that are not a VM's. Without `has_data`, not those that only its programs' arguments
/// name.
Words users_files(const Plan& plan, bool has_data);

/// The folder above the VM's `bin`.
fs::path home_of(const std::string& vm);

}  // namespace lab
