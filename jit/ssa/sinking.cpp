// Partial escape analysis, after Stadler, Würthinger and Mössenböck, "Partial Escape Analysis and Scalar Replacement
// for Java", 2014. Each path on which an object escapes gets a copy of its own, made where the path begins. The
// original then escapes nowhere, and scalar replacement removes it.
#include <algorithm>
#include <map>

#include "jit/runtime/helpers.h"
#include "jit/ssa/builder.h"
#include "jit/ssa/escapes.h"
#include "jit/ssa/loops.h"

namespace jit {
namespace {

/// Copies must be needed less often than this share of the allocations, and be few.
constexpr double kMostShare = 0.8;
constexpr std::size_t kMaxCopies = 4;
/// Each takes a pass over the graph.
constexpr int kMaxSunkAtOnce = 12;

/// Whether an exception here would simply leave the compiled code. Only between such places may an allocation move,
/// and its OutOfMemoryError with it.
bool has_no_handler(const FrameState* frame) {
  bool has_handler = false;
  for (; frame; frame = frame->caller)
    frame->code->code.for_each_handler(frame->index, [&](const classfile::Handler&) { has_handler = true; });
  return !has_handler;
}

/// A block's position may be that of an earlier instruction of its method.
bool may_allocate_in(const Block& block) {
  return block.position->code->code.handlers.empty() && has_no_handler(block.position->caller);
}

/// Such a reference is only for comparing, and no new safepoint may come while a frame state names it.
bool peeks_at_weak_slot(const Block* block) {
  return std::ranges::any_of(block->nodes, [](const Node* node) {
    return node->op == Op::call_leaf && node->bits == reinterpret_cast<std::intptr_t>(helpers::peek);
  });
}

/// One node's use of a value, with the block in which the value must be at hand.
struct Use {
  Node* user;  ///< null for a use by a frame state
  std::size_t input;
  const Block* block;
};

class Sinker {
public:
  explicit Sinker(Graph& graph) : graph_(graph), dominators_(graph), b_(graph, nullptr) {
    for (const Block* block : dominators_.order()) {
      const auto note_state = [&](const FrameState& state) {
        for_each_value(state, [&](Node* value) { note_use(value, {nullptr, 0, block}); });
      };
      for (Node* node : block->nodes) {
        for (std::size_t i = 0; i < node->inputs.size(); ++i)
          note_use(node->inputs[i], {node, i, node->op == Op::phi ? block->predecessors[i] : block});
        if (node->can_deoptimize()) note_state(*node->state);
      }
      if (block->loop_entry) note_state(*block->loop_entry);
    }
  }

  bool sink_one() {
    for (const auto& [id, uses] : uses_) {
      allocation_ = allocations_[id];
      const std::vector<Block*> starts = find_escaping_regions(uses);
      if (starts.empty()) continue;
      for (Block* start : starts) copy_in(*start, uses);
      return true;
    }
    return false;
  }

private:
  void note_use(Node* value, Use use) {
    Node* source = value->unrefined();
    if (!is_small_allocation(*source) || source->is_pinned) return;
    allocations_[source->id] = source;
    uses_[source->id].push_back(use);
  }

  /// Blocks that dominate every escape, and whose dominated blocks the object cannot leave alive. None if that does not
  /// pay.
  std::vector<Block*> find_escaping_regions(const std::vector<Use>& uses) const {
    if (!has_no_handler(allocation_->state)) return {};
    std::vector<const Block*> escapes;
    for (const Use& use : uses) {
      const Usage usage = use.user ? usage_of(*use.user, use.input, *allocation_) : Usage::passes_on;
      if (usage >= Usage::locks) return {};
      if (usage == Usage::escapes) escapes.push_back(use.block);
    }
    const double often = kMostShare * allocation_->block->frequency;
    if (std::ranges::any_of(escapes, [&](const Block* block) { return block->frequency >= often; })) return {};

    const std::vector<bool> leaks = find_leaking_blocks(uses);
    std::vector<bool> is_start(graph_.block_count());
    for (const Block* block : escapes) {
      while (block != allocation_->block && (leaks[block->id] || !may_allocate_in(*block)))
        block = dominators_.parent_of(block);
      if (block == allocation_->block) return {};
      is_start[block->id] = true;
    }
    std::vector<Block*> starts;
    double frequency = 0;
    for (Block* block : dominators_.order()) {
      const auto dominates_it = [&](const Block* start) { return dominators_.dominates(start, block); };
      if (!is_start[block->id] || std::ranges::any_of(starts, dominates_it)) continue;
      starts.push_back(block);
      frequency += block->frequency;
    }
    return frequency < often && starts.size() <= kMaxCopies ? starts : std::vector<Block*>();
  }

  /// By id: whether the object is alive on an edge that leaves the blocks that this one dominates, or returns to it.
  std::vector<bool> find_leaking_blocks(const std::vector<Use>& uses) const {
    std::vector<bool> leaks(graph_.block_count());
    std::vector<bool> is_live_in(graph_.block_count());
    std::vector<const Block*> work;
    for (const Use& use : uses) work.push_back(use.block);
    while (!work.empty()) {
      const Block* block = work.back();
      work.pop_back();
      if (block == allocation_->block || is_live_in[block->id]) continue;
      is_live_in[block->id] = true;
      for (const Block* from : block->predecessors) {
        work.push_back(from);
        for (; from != dominators_.parent_of(block); from = dominators_.parent_of(from)) leaks[from->id] = true;
      }
    }
    return leaks;
  }

  void copy_in(Block& start, const std::vector<Use>& uses) {
    const auto is_inside = [&](const Block* block) { return dominators_.dominates(&start, block); };
    std::map<std::uint32_t, const Node*> stores;  // by offset
    std::vector<Node**> inputs;
    for (const Use& use : uses) {
      if (use.user && is_inside(use.block)) {
        inputs.push_back(&use.user->inputs[use.input]);
      } else if (use.user && usage_of(*use.user, use.input, *allocation_) == Usage::writes_field) {
        stores[offset_of(*use.user)] = use.user;
      }
    }

    const auto first = std::ranges::find_if(start.nodes, [](const Node* node) { return node->op != Op::phi; });
    const std::vector<Node*> rest(first, start.nodes.end());
    copy_ = graph_.add({.op = Op::refine, .type = Type::reference});
    for (Block* block : dominators_.order()) {
      if (!is_inside(block)) continue;
      for (Node* node : block->nodes)
        if (node->can_deoptimize()) node->state = with_copy(node->state);
      block->loop_entry = with_copy(block->loop_entry);
    }
    states_.clear();
    for (Node** input : inputs) *input = copy_;

    start.nodes.erase(first, start.nodes.end());
    const std::vector<Block*> successors = std::exchange(start.successors, {});
    allocate_copy(start, stores);
    Block* tail = b_.path.block;
    for (Node* node : rest) tail->nodes.emplace_back(node)->block = tail;
    tail->successors = successors;
    tail->frequency = start.frequency;
    tail->loop_entry = std::exchange(start.loop_entry, nullptr);
    for (Block* successor : successors) std::ranges::replace(successor->predecessors, &start, tail);
  }

  void allocate_copy(Block& start, const std::map<std::uint32_t, const Node*>& stores) {
    b_.position = start.position;
    b_.path = {&start, nullptr, start.frequency};
    Node* fresh = b_.append(*allocation_);
    fresh->is_pinned = true;
    Path failed = b_.split(b_.is_zero(fresh), kNever);
    std::swap(failed, b_.path);
    b_.end({Op::return_});

    b_.path = failed;
    copy_->inputs = {fresh};
    copy_->facts = {allocation_->inputs[0]->pointer<vm::Class>(), true, true};
    b_.path.block->nodes.emplace_back(copy_)->block = b_.path.block;
    for (const auto& [offset, store] : stores) {
      Access access = store->access;
      access.order = Order::plain;
      b_.store(access, copy_, offset, nullptr, b_.load(access, allocation_, offset));
    }
    b_.fence(Order::plain);  // for its final fields
  }

  /// States are shared with other paths, so this gives a new one.
  FrameState* with_copy(FrameState* state) {
    if (!state) return nullptr;
    if (const auto known = states_.find(state); known != states_.end()) return known->second;
    FrameState changed = *state;
    changed.caller = with_copy(state->caller);
    bool differs = changed.caller != state->caller;
    replace_values(changed, [&](Node* value) {
      differs |= value->unrefined() == allocation_;
      return value->unrefined() == allocation_ ? copy_ : value;
    });
    return states_[state] = differs ? graph_.add(std::move(changed)) : state;
  }

  Graph& graph_;
  const Dominators dominators_;
  Builder b_;
  std::map<std::uint32_t, Node*> allocations_;  ///< by id, like the next
  std::map<std::uint32_t, std::vector<Use>> uses_;

  Node* allocation_ = nullptr;
  Node* copy_ = nullptr;
  std::map<FrameState*, FrameState*> states_;
};

}  // namespace

bool sink_allocations(Graph& graph) {
  if (std::ranges::any_of(graph.reverse_postorder(), peeks_at_weak_slot)) return false;
  int count = 0;
  while (count < kMaxSunkAtOnce && Sinker(graph).sink_one()) ++count;
  return count > 0;
}

}  // namespace jit
