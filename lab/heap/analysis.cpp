#include "lab/heap/analysis.h"

#include "lab/heap/dominators.h"

namespace lab::heap {

Analysis analyse(std::istream& stream, const Analysis* later) {
  constexpr std::size_t kMostDominators = 100;
  Dump dump(stream);
  const Graph graph = read_graph(dump);
  const Retention retention = later ? Retention() : find_retention(graph, kMostDominators);

  Analysis analysis{.count = graph.node_count()};
  std::vector<Analysis::Class> classes(graph.names.size());
  for (Node node = 0; node < graph.node_count(); ++node) {
    ++classes[graph.type(node).name].count;
    classes[graph.type(node).name].bytes += graph.bytes(node);
    analysis.bytes += graph.bytes(node);
  }
  for (NameIndex name = 0; name < classes.size(); ++name) {
    if (!later) classes[name].retained_bytes = retention.by_class[name];
    if (classes[name].count > 0) analysis.classes[graph.names[name]] = classes[name];
  }

  std::vector<Node> largest;
  for (const Retention::Object& object : retention.largest) largest.push_back(object.node);
  const Details details = read_details(dump, graph, largest);
  const Paths paths(dump, graph, details);
  for (const auto& [node, retained] : retention.largest)
    analysis.dominators.push_back(
        {details.ids.at(node), graph.describe(node), graph.bytes(node), retained, paths.steps_to(node)});

  analysis.blamed_fields = later ? later->blamed_fields : fields_to_blame(graph, paths);
  analysis.holders = find_holders(graph, paths, analysis.blamed_fields);
  for (const Node node : std::span(paths.order()).first(paths.strong_count()))
    analysis.strongly_reachable_bytes += graph.bytes(node);
  return analysis;
}

}  // namespace lab::heap
