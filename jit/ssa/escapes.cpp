#include "jit/ssa/escapes.h"

#include <algorithm>

#include "jit/runtime/helpers.h"

namespace jit {
namespace {

/// Enough for varargs and small vectors.
constexpr std::int64_t kMaxReplacedLength = 16;
constexpr int kMaxNestedLocks = 8;

/// Code behind a guard that always fails may take an object for what it is not.
bool is_own_field(const Node& access, const Node& allocation) {
  const vm::Class& klass = *allocation.inputs[0]->pointer<vm::Class>();
  const Access& how = access.access;
  const Node& index = *access.inputs[1]->unrefined();
  if (!index.is_constant() || how.alias == kAnyMemory || how.order == Order::unchecked) return false;
  const bool is_element = how.alias == static_cast<Alias>(how.type);
  if (is_element != klass.is_array()) return false;
  if (!is_element) return klass.is_subtype_of(*reinterpret_cast<const vm::Field*>(how.alias)->holder);
  const Type element = klass.component->primitive;
  return how.type == (element == Type::boolean ? Type::byte : element) && index.bits >= 0 &&
         index.bits < allocation.inputs[2]->bits;
}

bool may_catch_out_of_memory(const vm::MethodCode& code, const classfile::Handler& handler) {
  if (handler.catch_type == 0) return true;
  const std::string_view name = code.method.holder->file->pool.text(handler.catch_type);
  return name == "java/lang/Throwable" || name == "java/lang/Error" || name == "java/lang/VirtualMachineError" ||
         name == "java/lang/OutOfMemoryError";
}

/// Where a handler throws again, if all that it does is to unlock.
std::optional<std::uint32_t> end_of_unlocking(const vm::MethodCode& code, const classfile::Handler& handler) {
  using enum classfile::Op;
  const auto& instructions = code.code.instructions;
  classfile::Register caught = instructions[handler.target].dst;
  for (std::uint32_t index = handler.target + 1;; ++index) {
    const classfile::Instruction& instruction = instructions[index];
    if (instruction.op == throw_ && instruction.a == caught) return index;
    if (instruction.op == move && instruction.a == caught) {
      caught = instruction.dst;
    } else if (instruction.op != monitor_exit) {
      return std::nullopt;
    }
  }
}

/// Visits the handlers that could do more than unlock if an OutOfMemoryError were raised at `index`.
void for_each_recovery(const vm::MethodCode& code, std::uint32_t index, support::FunctionRef<void(std::uint32_t)> visit,
                       int depth = 0) {
  for (const classfile::Handler& handler : code.code.handlers) {
    if (index < handler.start || index >= handler.end || !may_catch_out_of_memory(code, handler)) continue;
    const std::optional<std::uint32_t> rethrow =
        depth < kMaxNestedLocks ? end_of_unlocking(code, handler) : std::nullopt;
    rethrow ? for_each_recovery(code, *rethrow, visit, depth + 1) : visit(handler.target);
    if (handler.catch_type == 0) return;
  }
}

}  // namespace

bool is_small_allocation(const Node& node) {
  if (node.op != Op::allocate) return false;
  if (node.inputs.size() == 2) return true;
  const Node& length = *node.inputs[2];
  return length.is_constant() && length.bits >= 0 && length.bits <= kMaxReplacedLength;
}

void for_each_needed_to_recover(const FrameState& innermost, support::FunctionRef<void(Node*)> visit) {
  bool callee_may_return = false;
  for (const FrameState* frame = &innermost; frame; frame = frame->caller) {
    if (callee_may_return) {
      for (const FrameState::Value& value : frame->values) visit(value.node);
      continue;
    }
    for_each_recovery(*frame->code, frame->index, [&](std::uint32_t handler) {
      callee_may_return = true;
      frame->code->liveness().for_each_live_before(handler, [&](classfile::Operand live) {
        const auto value = std::ranges::find(frame->values, live.reg, &FrameState::Value::reg);
        if (value != frame->values.end()) visit(value->node);
      });
    });
  }
}

std::set<FrameState*> resumable_states(Graph& graph) {
  std::set<FrameState*> states;
  for (const Block* block : graph.reverse_postorder()) {
    if (block->loop_entry) states.insert(block->loop_entry);
    for (const Node* node : block->nodes)
      if (node->can_deoptimize()) states.insert(node->state);
  }
  return states;
}

std::uint32_t offset_of(const Node& access) {
  return static_cast<std::uint32_t>(access.bits + (access.inputs[1]->unrefined()->bits << access.access.index_shift));
}

Usage usage_of(const Node& user, std::size_t input, const Node& allocation) {
  switch (user.op) {
    case Op::refine:
    case Op::guard: return Usage::passes_on;
    case Op::test: return Usage::compares;
    case Op::keep_alive: return Usage::keeps_alive;
    case Op::load:
      if (user.access.alias != kVmMemory) return is_own_field(user, allocation) ? Usage::reads_field : Usage::escapes;
      if (user.bits == 0) return Usage::reads_class;
      return user.bits == gc::kArrayLengthOffset && allocation.inputs.size() == 3 ? Usage::reads_length
                                                                                  : Usage::escapes;
    case Op::store:
      return input == 0 && user.access.alias != kVmMemory && is_own_field(user, allocation) ? Usage::writes_field
                                                                                            : Usage::escapes;
    case Op::compare_exchange:
      if (user.bits != offsetof(vm::Object, lock_word)) return Usage::escapes;
      return user.inputs[2]->is_constant() ? Usage::locks : Usage::unlocks;
    case Op::call_runtime: {
      auto* const function = user.pointer<void(vm::Thread&, vm::Object*)>();
      return function == helpers::monitor_enter || function == helpers::monitor_exit ? Usage::locks_slowly
                                                                                     : Usage::escapes;
    }
    default: return Usage::escapes;
  }
}

std::vector<Node*> find_local_allocations(Graph& graph) {
  const std::vector<Block*> blocks = graph.reverse_postorder();
  std::vector<Node*> allocations;
  std::vector<bool> has_escaped(graph.node_count());
  for (const Block* block : blocks) {
    for (Node* node : block->nodes) {
      if (is_small_allocation(*node)) allocations.push_back(node);
      for (std::size_t input = 0; input < node->inputs.size(); ++input) {
        const Node& source = *node->inputs[input]->unrefined();
        if (is_small_allocation(source) && usage_of(*node, input, source) == Usage::escapes)
          has_escaped[source.id] = true;
      }
    }
  }
  const auto drop_escaped = [&] {
    std::erase_if(allocations, [&](const Node* node) { return has_escaped[node->id]; });
  };
  drop_escaped();
  if (allocations.empty()) return {};
  for (const FrameState* state : resumable_states(graph))
    for_each_needed_to_recover(*state, [&](Node* value) { has_escaped[value->unrefined()->id] = true; });
  drop_escaped();
  return allocations;
}

}  // namespace jit
