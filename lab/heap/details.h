/// What the Graph does not keep, for the few objects that a report names. It takes one more pass over the dump.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/heap/graph.h"

namespace lab::heap {

struct Details {
  std::map<Node, Id> ids;
  /// By serial number.
  std::map<std::uint32_t, std::string> thread_names;
};

Details read_details(Dump& dump, const Graph& graph, const std::vector<Node>& nodes);

}  // namespace lab::heap
