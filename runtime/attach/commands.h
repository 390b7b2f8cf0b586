/// The diagnostic commands, which jcmd and the DiagnosticCommand bean both offer, under HotSpot's names.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/core/thread.h"

namespace runtime {

struct Command {
  /// One whose name starts with a dash is an option, and any other is given by its place.
  struct Parameter {
    std::string_view name;
    std::string_view type;  ///< BOOLEAN, INT or STRING
    std::string_view description;
    bool is_mandatory = false;

    bool is_option() const { return name.starts_with('-'); }
  };
  /// By the parameter's name. A switch that is off is absent.
  using Arguments = std::map<std::string_view, std::string>;

  std::string_view name;
  std::string_view description;
  std::string_view impact;
  std::vector<Parameter> parameters;
  std::string (*run)(vm::Thread& thread, const Arguments& arguments);
};

std::span<const Command> diagnostic_commands();

/// Both throw a std::runtime_error whose message is for the user.
const Command& find_command(std::string_view name);
/// Takes a line such as `GC.heap_dump -all "my heap.hprof"`, and gives its output. A safepoint, which needs no
/// java.lang.Thread and no room in the heap.
std::string run_command(vm::Thread& thread, std::string_view line);

}  // namespace runtime
