#include "jit/ssa/descriptions.h"

#include <algorithm>

namespace jit {

MachineCode::Site Descriptions::site_of(const FrameState* state) {
  if (!state) return MachineCode::kNoSite;
  MachineCode::Site& site = sites_[state];
  if (site == MachineCode::kNoSite)
    site = code_.add_site({&state->code->method, state->code->code.instructions[state->index].bci},
                          site_of(state->caller));
  return site;
}

const Descriptions::Exit& Descriptions::exit_of(const Node& node) {
  Exit& known = exits_[{node.state, node.reason}];
  if (known.description) return known;

  DeoptExit exit{&compilation_, node.reason};
  std::vector<Node*>& arguments = known.arguments;
  const std::vector<ObjectState>& objects = node.state->objects;
  const auto describe = [&](std::uint32_t place, Type type, Node* refined) -> DeoptExit::Value {
    using Source = DeoptExit::Value::Source;
    Node* value = refined->unrefined();
    if (value->op == Op::constant) return {place, type, Source::constant, static_cast<vm::Word>(value->bits)};
    if (value->op == Op::object) return {place, type, Source::root, vm::to_word(value->root)};
    if (value->op == Op::scalars)
      return {place, type, Source::object,
              static_cast<vm::Word>(std::ranges::find(objects, value, &ObjectState::object) - objects.begin())};
    const auto number = static_cast<std::size_t>(std::ranges::find(arguments, value) - arguments.begin());
    if (number == arguments.size()) {
      arguments.push_back(value);
      exit.argument_is_reference.push_back(value->type == Type::reference);
    }
    return {place, type, Source::argument, number};
  };

  for (const FrameState* state = node.state; state; state = state->caller) {
    DeoptExit::Frame& frame = *exit.frames.insert(exit.frames.begin(), {state->code, state->index});
    frame.values.reserve(state->values.size());
    for (const auto& [reg, value] : state->values) frame.values.push_back(describe(reg, value->type, value));
  }
  for (const ObjectState& object : objects) {
    DeoptExit::Object described{object.klass, object.length, describe(0, Type::int_, object.lock_count),
                                describe(0, Type::reference, object.existing)};
    for (const auto& [offset, type, value] : object.fields) described.fields.push_back(describe(offset, type, value));
    exit.objects.push_back(std::move(described));
  }
  known.description = &code_.add_exit(std::move(exit));
  return known;
}

}  // namespace jit
