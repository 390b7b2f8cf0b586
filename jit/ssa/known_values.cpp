#include "jit/ssa/known_values.h"

#include <algorithm>

namespace jit {
namespace {

/// Bounds the time for each access. The oldest is forgotten first.
constexpr std::size_t kMaxKnownContents = 48;

std::uint64_t input_id(const Node& node, std::size_t index) {
  return index < node.inputs.size() ? node.inputs[index]->unrefined()->id : UINT64_MAX;
}

bool may_change_memory(const Node& node) {
  if (node.op == Op::load) return node.access.order > Order::opaque;  // it may show what other threads wrote
  if (node.op == Op::fence) return node.access.order != Order::plain;
  return node.has_effect() && node.op != Op::allocate && node.op != Op::keep_alive;
}

}  // namespace

void KnownValues::enter(const Block& block) {
  block_ = &block;
  memory_.clear();
  if (block.predecessors.empty()) return;
  memory_ = memory_at_end_[block.predecessors[0]->id];
  for (const Block* other : std::span(block.predecessors).subspan(1))
    std::erase_if(memory_,
                  [&](const Content& each) { return std::ranges::count(memory_at_end_[other->id], each) == 0; });
}

void KnownValues::leave() { memory_at_end_[block_->id] = std::move(memory_); }

KnownValues::Key KnownValues::key_of(const Node& node) {
  std::uint64_t operation = 0;
  for (const int part : {int(node.op), int(node.type), int(node.arithmetic), int(node.relation), int(node.builtin),
                         int(node.access.type), int(node.access.index_shift)})
    operation = operation << 8 | part;
  return {operation, static_cast<std::uint64_t>(node.bits), input_id(node, 0), input_id(node, 1), input_id(node, 2)};
}

std::pair<KnownValues::Key, bool> KnownValues::question_of(Node& condition) {
  if (condition.op != Op::test) return {{UINT64_MAX, condition.id}, false};
  const bool is_opposite = (int(condition.relation) & 1) != 0;
  const Type type = condition.inputs[0]->type;
  const bool holds_if_unordered =
      (type == Type::float_ || type == Type::double_) && (condition.bits != 0) != is_opposite;
  return {{std::uint64_t(condition.relation) / 2, holds_if_unordered, input_id(condition, 0), input_id(condition, 1)},
          is_opposite};
}

void KnownValues::learn(Node& condition, bool holds) {
  const auto [question, is_opposite] = question_of(condition);
  answers_.insert({question, {block_, holds != is_opposite}});
}

std::optional<bool> KnownValues::outcome_of(Node& condition) const {
  const auto [question, is_opposite] = question_of(condition);
  for (auto [each, end] = answers_.equal_range(question); each != end; ++each)
    if (dominators_.dominates(each->second.first, block_)) return each->second.second != is_opposite;
  return std::nullopt;
}

Node* KnownValues::find_or_add(Node& node) {
  const bool is_load = node.op == Op::load;
  if ((node.is_pure() && node.inputs.size() <= 3) || (is_load && node.access.order == Order::immutable)) {
    const Key key = key_of(node);
    for (auto [each, end] = computed_.equal_range(key); each != end; ++each)
      if (dominators_.dominates(each->second->block, block_)) return each->second;
    computed_.emplace(key, &node);
  } else if (is_load && node.access.order == Order::plain) {
    return find_or_add_content(node, &node);
  } else if (node.op == Op::store) {
    note_store(node);
  } else if (may_change_memory(node)) {
    memory_.clear();
  }
  return nullptr;
}

Node* KnownValues::find_or_add_content(Node& access, Node* value) {
  if (access.access.alias == kAnyMemory) return nullptr;
  Content place{access.inputs[0]->unrefined(), access.inputs[1]->unrefined(), access.bits, access.access.alias, value};
  for (const Content& known : memory_) {
    place.value = known.value;
    if (known == place && known.value->type == value->type) return known.value;
  }
  if (memory_.size() == kMaxKnownContents) memory_.erase(memory_.begin());
  place.value = value;
  memory_.push_back(place);
  return nullptr;
}

void KnownValues::note_store(Node& store) {
  const Access& access = store.access;
  if (access.alias == kAnyMemory || access.order > Order::opaque) return memory_.clear();
  std::erase_if(memory_, [&](const Content& each) { return each.alias == access.alias; });
  const bool narrows = access.type != classfile::widened(access.type);
  if (access.order == Order::plain && !narrows) find_or_add_content(store, store.inputs[2]);
}

}  // namespace jit
