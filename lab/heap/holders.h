/// Who holds the heap, in the programmer's terms. Each reachable object is charged to one *holder*: the last blamed
/// field on its path, or else the path's root.
///
/// A field is blamed if it is telling (see graph.h) and one object's copy of it leads to most of what all copies do. So
/// the blame goes down through `App.bus` to `Bus.listeners`, but not on to the `Listener.buffer` of each of many
/// listeners. A ThreadLocal is blamed for its values in all threads.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lab/heap/paths.h"

namespace lab::heap {

struct Holder {
  struct Instances {
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    std::int64_t bytes_below = 0;  ///< with the holder's other objects that they lead to
  };

  /// How a sentence calls it, which is the same in any dump.
  std::string subject;
  std::string field;  ///< empty for a root
  std::int64_t bytes = 0;
  std::map<std::string, Instances> classes;

  /// To where most of its bytes gather.
  std::vector<std::string> path;
  /// The subject of the ThreadLocal that it hangs from, and of what keeps its class loader, if there are such.
  std::string thread_local_above, loader_keeper;
  /// The part that other holders reach too, and the subject of the one that reaches the most.
  std::int64_t shared_bytes = 0;
  std::string sharer;
};

std::set<std::string> fields_to_blame(const Graph& graph, const Paths& paths);
/// Largest first. Two dumps are comparable if the same fields are blamed in both.
std::vector<Holder> find_holders(const Graph& graph, const Paths& paths, const std::set<std::string>& blamed);

}  // namespace lab::heap
