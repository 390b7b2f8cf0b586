#include "lab/heap/details.h"

#include <algorithm>

#include "lab/heap/text.h"

namespace lab::heap {
namespace {

/// Whether a String's bytes are UTF-16, and not Latin-1.
bool read_coder(Dump& dump, const Dump::Class& string_class) {
  for (const Dump::Field& field : string_class.fields)
    if (const std::uint64_t value = dump.read(field.type); dump.text(field.name) == "coder") return value != 0;
  return false;
}

std::u16string read_elements(Dump& dump, const Dump::Object& array) {
  std::u16string elements;
  while (elements.size() < std::min<std::size_t>(array.length, kLongestName))
    elements += char16_t(dump.read(array.element));
  return elements;
}

/// The VM's own byte order is taken to be little-endian.
std::u16string in_pairs(std::u16string_view bytes) {
  std::u16string units;
  for (std::size_t i = 1; i < bytes.size(); i += 2) units += char16_t(bytes[i] << 8 | bytes[i - 1]);
  return units;
}

}  // namespace

Details read_details(Dump& dump, const Graph& graph, const std::vector<Node>& nodes) {
  std::map<std::uint32_t, std::pair<Node, Node>> names;  // each thread's String, and its array
  std::vector<bool> is_wanted(graph.node_count());
  for (const Node node : nodes) is_wanted[node] = true;
  for (const auto& [node, entry] : graph.roots) {
    if (entry.kind != RootKind::thread) continue;
    const Node name = graph.follow(node, "java.lang.Thread.name");
    const Node value = graph.follow(name, "java.lang.String.value");
    if (value == kNoNode) continue;
    names[entry.thread] = {name, value};
    is_wanted[name] = is_wanted[value] = true;
  }

  Details details;
  std::map<Node, bool> is_utf16;
  std::map<Node, std::u16string> elements;
  Node next = 0;
  dump.for_each_object([&](const Dump::Object& object) {
    const Node node = next++;
    if (!is_wanted[node]) return;
    details.ids[node] = object.id;
    if (object.kind == Dump::Object::Kind::primitive_array) elements[node] = read_elements(dump, object);
    if (object.kind == Dump::Object::Kind::instance && graph.class_name(node) == "java.lang.String")
      is_utf16[node] = read_coder(dump, dump.classes().at(graph.type_indices[node]));
  });
  for (const auto& [serial, name] : names) {
    const std::u16string& content = elements[name.second];
    details.thread_names[serial] = from_utf16(is_utf16[name.first] ? in_pairs(content) : content);
  }
  return details;
}

}  // namespace lab::heap
