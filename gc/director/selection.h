/// Which policy, sizing and old trigger the flags choose.
#pragma once

#include <map>
#include <string>

#include "gc/director/policy.h"

namespace gc::director {

/// One for each role. A null sizing or trigger leaves that role to the policy.
struct Policies {
  std::unique_ptr<Policy> policy;
  std::unique_ptr<Policy> sizing;
  std::unique_ptr<Policy> old_trigger;
};

struct Selection {
  using Texts = std::map<std::string, std::string>;

  /// A built-in's name or a script's path. Empty for a role that is left to the policy.
  std::map<Role, std::string> names;
  Texts scripts;    ///< source by path
  Texts arguments;  ///< of -XX:GCPolicyArg, by name

  /// Reads each script from its file, unless `known_scripts` has its path. Throws PolicyError.
  static Selection from_flags(const Texts& known_scripts = {});
  /// Names these choices in the flags, where those would otherwise lead to others.
  void insist() const;
  /// Throws PolicyError.
  Policies make() const;
  /// Writes the choices and their flags to the log gc+init.
  void log() const;
};

}  // namespace gc::director
