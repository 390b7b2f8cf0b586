#include "lab/heap/graph.h"

#include <algorithm>

#include "lab/common/error.h"
#include "lab/heap/layout.h"
#include "lab/heap/node_index.h"
#include "lab/heap/text.h"

namespace lab::heap {
namespace {

constexpr std::size_t kDeepestHierarchy = 1000;

class GraphReader {
public:
  explicit GraphReader(Dump& dump) : dump_(dump), index_(dump), layout_(dump) {}

  Graph read() {
    graph_.labels = {{"[element]"}, {"<class>"}};
    label_index("java.lang.ref.Reference", "referent", false);
    for (const Dump::Class& klass : dump_.classes()) add_type(klass);
    plans_.resize(graph_.types.size());
    class_type_ = type_named("java.lang.Class");
    for (std::size_t i = 0; i < primitive_array_types_.size(); ++i)
      primitive_array_types_[i] = type_named(source_name(std::string{'[', "ZCFDBSIJ"[i]}));

    // Memory that is only reserved costs nothing, and a vector that doubled would need three times its size.
    for (auto* each : {&graph_.type_indices, &graph_.sizes, &graph_.first_slots})
      each->reserve(dump_.object_count() + 1);
    graph_.slots.reserve(index_.most_slots());
    dump_.for_each_object([&](const Dump::Object& object) { add_object(object); });
    end_slots();

    for (const Dump::Root& root : dump_.roots())
      if (const Node node = index_.find(root.object); node != kNoNode) graph_.roots.push_back({node, root});
    for (const Id id : dump_.running_classes())
      if (type_by_id_.contains(id)) graph_.running_classes.push_back(index_.find(id));
    restore_referents();
    return std::move(graph_);
  }

private:
  /// How to read the instances of a class.
  struct Plan {
    enum class Use : std::uint8_t { none, slot, referent, thread_local_key };
    std::vector<std::pair<ValueType, Use>> fields;
    std::uint64_t bytes_in_file = 0;
    std::uint64_t bytes = 0;  ///< zero until it is made
  };

  NameIndex name_index(const std::string& name) {
    const auto [place, is_new] = name_indices_.try_emplace(name, graph_.names.size());
    if (is_new) graph_.names.push_back(name);
    return place->second;
  }

  LabelIndex label_index(std::string_view holder, std::string_view field, bool is_static) {
    const auto [place, is_new] = label_indices_.try_emplace(fmt::format("{}.{}", holder, field), graph_.labels.size());
    const bool is_made_up = std::ranges::any_of(std::array{"<", "this$", "val$", "arg$"},
                                                [&](const char* prefix) { return field.starts_with(prefix); });
    if (is_new) graph_.labels.push_back({place->first, !is_made_up && (is_static || !is_in_jdk(holder))});
    return place->second;
  }

  void add_type(const Dump::Class& klass) {
    const std::string name = dump_.name_of_class(klass.id);
    Graph::Type type{name_index(name), name.ends_with("[]"), index_.find(klass.id), index_.find(klass.loader)};
    for (const Dump::Field& field : klass.statics)
      if (field.type == ValueType::reference)
        type.static_labels.push_back(label_index(name, dump_.text(field.name), true));
    for (const char* link : {"<super>", "<loader>", "<signers>", "<protectionDomain>"})
      type.static_labels.push_back(label_index(name, link, true));
    graph_.type_by_class[type.node] = type_by_id_[klass.id] = graph_.types.size();
    graph_.types.push_back(std::move(type));
  }

  /// An array of primitives does not name its class, which the dump need not have.
  std::uint32_t type_named(const std::string& name) {
    const NameIndex wanted = name_index(name);
    const auto found = std::ranges::find(graph_.types, wanted, &Graph::Type::name);
    if (found != graph_.types.end()) return found - graph_.types.begin();
    graph_.types.push_back({wanted, name.ends_with("[]")});
    return graph_.types.size() - 1;
  }

  std::uint32_t type_with_id(Id id) const {
    const auto found = type_by_id_.find(id);
    if (found == type_by_id_.end()) dump_.damaged(fmt::format("it lacks the class {:#x}", id));
    return found->second;
  }

  const Plan& plan_for(std::uint32_t type) {
    Plan& plan = plans_[type];
    if (plan.bytes != 0) return plan;
    const Dump::Class& own = dump_.classes()[type];
    const bool is_entry = graph_.names[graph_.types[type].name] == "java.lang.ThreadLocal$ThreadLocalMap$Entry";
    std::uint64_t field_bytes = 0;
    std::size_t depth = 0;
    for (Id id = own.id; id != 0; id = dump_.classes()[type_with_id(id)].super) {
      if (++depth > kDeepestHierarchy) dump_.damaged("a class has over 1,000 superclasses, or is its own");
      const std::string& holder = graph_.names[graph_.types[type_with_id(id)].name];
      for (const Dump::Field& field : dump_.classes()[type_with_id(id)].fields) {
        const std::string& name = dump_.text(field.name);
        Plan::Use use = field.type == ValueType::reference ? Plan::Use::slot : Plan::Use::none;
        if (use == Plan::Use::slot && holder == "java.lang.ref.Reference") {
          if (name == "referent") use = is_entry ? Plan::Use::thread_local_key : Plan::Use::referent;
          if (name == "discovered") use = Plan::Use::none;  // the collector's own list
        }
        if (use != Plan::Use::none) graph_.types[type].labels.push_back(label_index(holder, name, false));
        plan.fields.emplace_back(field.type, use);
        plan.bytes_in_file += dump_.size_of(field.type);
        field_bytes += layout_.value_size(field.type);
      }
    }
    graph_.types[type].labels.push_back(Graph::kClassOf);
    plan.bytes = layout_.instance_size(own, field_bytes);
    return plan;
  }

  void add_object(const Dump::Object& object) {
    end_slots();
    switch (object.kind) {
      case Dump::Object::Kind::class_: return add_class(dump_.classes()[type_with_id(object.id)]);
      case Dump::Object::Kind::instance: return add_instance(object);
      case Dump::Object::Kind::object_array: return add_object_array(object);
      case Dump::Object::Kind::primitive_array:
        return add_node(primitive_array_types_[int(object.element) - int(ValueType::boolean)],
                        layout_.array_size(object.element, object.length));
    }
  }

  void add_class(const Dump::Class& klass) {
    for (const Dump::Field& field : klass.statics)
      if (field.type == ValueType::reference) add_slot(field.value);
    for (const Id link : {klass.super, klass.loader, klass.signers, klass.domain}) add_slot(link);
    add_node(class_type_, layout_.class_size(klass, class_type_ < plans_.size() ? plan_for(class_type_).bytes : 0));
  }

  void add_instance(const Dump::Object& object) {
    const std::uint32_t type = type_with_id(object.class_id);
    const Plan& plan = plan_for(type);
    if (object.length != plan.bytes_in_file || graph_.types[type].is_array)
      dump_.damaged("an object does not have the fields of its class");
    for (const auto& [value_type, use] : plan.fields) {
      const std::uint64_t value = dump_.read(value_type);
      if (use == Plan::Use::slot) add_slot(value);
      if (use != Plan::Use::referent && use != Plan::Use::thread_local_key) continue;
      const Node referent = index_.find(value);
      if (referent != kNoNode) referents_.emplace_back(graph_.slots.size(), referent);
      if (use == Plan::Use::thread_local_key) graph_.thread_local_keys[graph_.node_count()] = referent;
      graph_.slots.push_back(kNoNode);
    }
    graph_.slots.push_back(graph_.types[type].node);
    add_node(type, plan.bytes);
  }

  void add_object_array(const Dump::Object& object) {
    const std::uint32_t type = type_with_id(object.class_id);
    if (!graph_.types[type].is_array) dump_.damaged("an array's class is not one for arrays");
    for (std::uint32_t i = 0; i < object.length; ++i) add_slot(dump_.read(ValueType::reference));
    graph_.slots.push_back(graph_.types[type].node);
    add_node(type, layout_.array_size(ValueType::reference, object.length));
  }

  /// HotSpot leaves some objects out of its dumps, and still refers to them.
  void add_slot(Id target) { graph_.slots.push_back(index_.find(target)); }

  void add_node(std::uint32_t type, std::uint64_t bytes) {
    graph_.type_indices.push_back(type);
    graph_.sizes.push_back(std::uint32_t((bytes + Graph::kAlignment - 1) / Graph::kAlignment));
  }

  void end_slots() {
    if (graph_.slots.size() >= UINT32_MAX) throw Error("the dump has over 4 billion references");
    graph_.first_slots.push_back(SlotIndex(graph_.slots.size()));
  }

  void restore_referents() {
    std::vector<bool> is_strong(graph_.node_count());
    std::vector<Node> unscanned;
    const auto reach = [&](Node node) {
      if (node == kNoNode || is_strong[node]) return;
      is_strong[node] = true;
      unscanned.push_back(node);
    };
    for (const Graph::Root& root : graph_.roots) reach(root.node);
    while (!unscanned.empty()) {
      const std::span<const Node> targets = graph_.targets(unscanned.back());
      unscanned.pop_back();
      std::ranges::for_each(targets, reach);
    }
    for (const auto& [slot, referent] : referents_)
      if (!is_strong[referent]) graph_.slots[slot] = referent;
  }

  Dump& dump_;
  const NodeIndex index_;
  const Layout layout_;
  Graph graph_;
  std::vector<Plan> plans_;
  std::vector<std::pair<SlotIndex, Node>> referents_;
  std::unordered_map<Id, std::uint32_t> type_by_id_;
  std::unordered_map<std::string, NameIndex> name_indices_;
  std::unordered_map<std::string, LabelIndex> label_indices_;
  std::uint32_t class_type_ = 0;
  std::array<std::uint32_t, 8> primitive_array_types_{};
};

}  // namespace

Graph read_graph(Dump& dump) { return GraphReader(dump).read(); }

bool is_in_jdk(std::string_view class_name) {
  return std::ranges::any_of(std::array{"java.", "javax.", "jdk.", "sun.", "com.sun."},
                             [&](const char* prefix) { return class_name.starts_with(prefix); });
}

const Graph::Type* Graph::as_class(Node node) const {
  const auto found = type_by_class.find(node);
  return found == type_by_class.end() ? nullptr : &types[found->second];
}

std::string Graph::describe(Node node) const {
  const Type* klass = as_class(node);
  return klass ? "class " + names[klass->name] : class_name(node);
}

LabelIndex Graph::label(Node holder, SlotIndex slot) const {
  const std::size_t position = slot - first_slots[holder];
  if (const Type* klass = as_class(holder)) return klass->static_labels[position];
  if (!type(holder).is_array) return type(holder).labels[position];
  return slot + 1 == first_slots[holder + 1] ? kClassOf : kElement;
}

Node Graph::follow(Node holder, std::string_view field) const {
  if (holder == kNoNode || type(holder).is_array) return kNoNode;
  for (SlotIndex slot = first_slots[holder]; slot < first_slots[holder + 1]; ++slot)
    if (labels[label(holder, slot)].text == field) return slots[slot];
  return kNoNode;
}

}  // namespace lab::heap
