#include "jit/ssa/builder.h"

#include <algorithm>
#include <optional>

namespace jit {
namespace {

using Arithmetic = classfile::Op;

bool is_integral(Type type) { return type == Type::int_ || type == Type::long_ || type == Type::boolean; }

std::int64_t narrowed(std::int64_t value, Type type) {
  switch (type) {
    case Type::byte: return static_cast<std::int8_t>(value);
    case Type::char_: return static_cast<std::uint16_t>(value);
    case Type::short_: return static_cast<std::int16_t>(value);
    case Type::int_: return static_cast<std::int32_t>(value);
    default: return value;
  }
}

/// Not division, which may trap.
std::optional<std::uint64_t> fold(Arithmetic op, Type type, std::uint64_t a, std::uint64_t b) {
  const unsigned distance = b & (type == Type::int_ ? 31 : 63);
  switch (op) {
    case Arithmetic::add: return a + b;
    case Arithmetic::subtract: return a - b;
    case Arithmetic::multiply: return a * b;
    case Arithmetic::and_: return a & b;
    case Arithmetic::or_: return a | b;
    case Arithmetic::xor_: return a ^ b;
    case Arithmetic::shift_left: return a << distance;
    case Arithmetic::shift_right: return static_cast<std::int64_t>(a) >> distance;
    case Arithmetic::shift_right_unsigned: return (type == Type::int_ ? a & UINT32_MAX : a) >> distance;
    default: return std::nullopt;
  }
}

bool is_zero_or_one(const Node& value) {
  if (value.op == Op::arithmetic && value.arithmetic == Arithmetic::convert)
    return value.inputs[0]->type == Type::boolean;
  return value.type == Type::boolean;
}

/// Whether `a op b` is `a`.
bool is_identity(Arithmetic op, const Node& a, std::int64_t b) {
  switch (op) {
    case Arithmetic::multiply:
    case Arithmetic::divide: return b == 1;
    case Arithmetic::remainder: return false;
    case Arithmetic::and_: return b == -1 || (b == 1 && is_zero_or_one(a));
    default: return b == 0;
  }
}

bool holds(Relation relation, std::int64_t a, std::int64_t b) {
  switch (relation) {
    case Relation::equal: return a == b;
    case Relation::less: return a < b;
    case Relation::greater: return a > b;
    case Relation::below: return static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b);
    default: return !holds(negated(relation), a, b);
  }
}

std::optional<bool> are_same_object(Node* a, Node* b) {
  if (a->unrefined() == b->unrefined()) return true;
  if ((a->facts.is_non_null && b->is_constant()) || (b->facts.is_non_null && a->is_constant())) return false;
  if (a->op == Op::object && b->op == Op::object) return false;
  return std::nullopt;
}

/// Whether only the class itself can be a subtype.
bool has_no_subtypes(const vm::Class& klass) {
  if (klass.component) return klass.component->is_primitive() || has_no_subtypes(*klass.component);
  return klass.is(classfile::kFinal);
}

/// The most refined form of a value that both are refinements of, or null.
Node* common_form(Node* a, Node* b) {
  for (; a; a = a->refined_value())
    for (Node* form = b; form; form = form->refined_value())
      if (form == a) return a;
  return nullptr;
}

Facts common_facts(std::span<Node* const> values) {
  std::optional<Facts> common;
  bool has_null = false;
  for (const Node* value : values) {
    has_null |= !value->facts.is_non_null;
    if (value->is_constant()) continue;
    if (!common) common = value->facts;
    if (common->klass != value->facts.klass) common = Facts{};
    common->is_exact &= value->facts.is_exact;
  }
  Facts facts = common.value_or(Facts{});
  facts.is_non_null = !has_null;
  return facts;
}

}  // namespace

Node* Builder::append(Node node) {
  node.block = path.block;
  if (node.has_effect()) path.checkpoint = nullptr;
  return path.block->nodes.emplace_back(graph.add(std::move(node)));
}

Node* Builder::constant(Type type, std::int64_t bits) {
  bits = narrowed(bits, type);
  Node*& node = constants_[{type, bits}];
  if (!node) node = graph.add({.op = Op::constant, .type = type, .bits = bits});
  return node;
}

Node* Builder::thread() {
  if (!thread_) thread_ = graph.add({.op = Op::thread, .type = Type::long_});
  return thread_;
}

Node* Builder::arithmetic(Arithmetic op, Node* a, Node* b) {
  if (is_integral(a->type) && a->is_constant() && b->is_constant()) {
    if (const auto result = fold(op, a->type, a->bits, b->bits)) return constant(a->type, *result);
  }
  if (is_integral(a->type) && b->is_constant()) {
    if (is_identity(op, *a, b->bits)) return a;
    if (b->bits == 0 && (op == Arithmetic::multiply || op == Arithmetic::and_)) return b;
  }
  return append({.op = Op::arithmetic, .type = a->type, .inputs = {a, b}, .arithmetic = op});
}

Node* Builder::negate(Node* value) {
  if (is_integral(value->type)) return arithmetic(Arithmetic::subtract, constant(value->type, 0), value);
  return append({.op = Op::arithmetic, .type = value->type, .inputs = {value}, .arithmetic = Arithmetic::negate});
}

Node* Builder::convert(Node* value, Type to) {
  const Type type = classfile::widened(to);
  if (value->is_constant() && is_integral(value->type) && is_integral(type))
    return constant(type, narrowed(value->bits, to));
  return append(
      {.op = Op::arithmetic, .type = type, .inputs = {value}, .arithmetic = Arithmetic::convert, .access = {to}});
}

Node* Builder::compare(Node* a, Node* b, std::int64_t if_unordered) {
  return append({Op::arithmetic, Type::int_, {a, b}, if_unordered, Arithmetic::compare});
}

Node* Builder::test(Relation relation, Node* a, Node* b) {
  const bool tests_equality = relation <= Relation::not_equal;
  if (a->type == Type::reference) {
    if (const auto same = are_same_object(a, b)) return constant(Type::boolean, *same == (relation == Relation::equal));
  } else if (is_integral(a->type) && a->is_constant() && b->is_constant()) {
    return constant(Type::boolean, holds(relation, a->bits, b->bits));
  } else if (is_integral(a->type) && a->unrefined() == b->unrefined()) {
    return constant(Type::boolean, holds(relation, 0, 0));
  } else if (a->op == Op::arithmetic && b->is_constant(0) && relation < Relation::below) {
    if (a->arithmetic == Arithmetic::compare) {
      Node* direct = test(relation, a->inputs[0], a->inputs[1]);
      if (!is_integral(a->inputs[0]->type)) direct->bits = holds(relation, a->bits, 0);
      return direct;
    }
    if (a->arithmetic == Arithmetic::convert && a->inputs[0]->type == Type::boolean && tests_equality)
      return relation == Relation::equal ? opposite(a->inputs[0]) : a->inputs[0];
  }
  return append({.op = Op::test, .type = Type::boolean, .inputs = {a, b}, .relation = relation});
}

Node* Builder::opposite(Node* condition) {
  if (!may_repeat_test(*condition, *path.block, path.block->nodes.size()))
    return arithmetic(Arithmetic::xor_, condition, constant(Type::boolean, 1));
  Node test = *condition;
  test.relation = negated(test.relation);
  test.bits = !test.bits;
  return append(std::move(test));
}

Node* Builder::builtin(Builtin builtin, Type type, std::vector<Node*> inputs) {
  return append({.op = Op::builtin, .type = type, .inputs = std::move(inputs), .builtin = builtin});
}

Node* Builder::refine(Node* value, Facts facts) {
  return append({.op = Op::refine, .type = value->type, .inputs = {value}, .facts = facts});
}

Node* Builder::load(Access access, Node* base, std::int64_t offset, Node* index) {
  return append({.op = Op::load,
                 .type = classfile::widened(access.type),
                 .inputs = {base, index ? index : long_constant(0)},
                 .bits = offset,
                 .access = access});
}

void Builder::store(Access access, Node* base, std::int64_t offset, Node* index, Node* value) {
  append(
      {.op = Op::store, .inputs = {base, index ? index : long_constant(0), value}, .bits = offset, .access = access});
}

Node* Builder::class_of(Node* object) {
  if (object->facts.is_exact) return pointer(object->facts.klass);
  return convert(load({Type::int_, kVmMemory, Order::immutable}, object, 0), Type::long_);
}

Node* Builder::length_of(Node* array) {
  if (Node* source = array->unrefined(); source->op == Op::allocate && source->inputs.size() == 3)
    return source->inputs[2];
  if (array->op == Op::object) return int_constant(array->object.array()->length);
  return load({Type::int_, kVmMemory, Order::immutable}, array, gc::kArrayLengthOffset);
}

Node* Builder::is_instance(Node* object, vm::Class& klass) {
  if (object->facts.klass && object->facts.klass->is_subtype_of(klass)) return constant(Type::boolean, 1);
  return is_subtype(class_of(object), pointer(&klass));
}

Node* Builder::is_subtype(Node* klass, Node* super) {
  if (super->is_constant()) {
    vm::Class& known = *super->pointer<vm::Class>();
    if (klass->is_constant()) return constant(Type::boolean, klass->pointer<vm::Class>()->is_subtype_of(known));
    if (known.display_depth == 0) return constant(Type::boolean, 1);
    if (has_no_subtypes(known)) return test(Relation::equal, klass, super);

    constexpr Access kPointer{Type::long_, kVmMemory, Order::immutable};
    if (known.display_depth < vm::Class::kDisplaySize) {
      const auto offset = offsetof(vm::Class, display) + known.display_depth * sizeof(vm::Class*);
      return test(Relation::equal, load(kPointer, klass, static_cast<std::int64_t>(offset)), super);
    }
    if (known.is_interface())
      return is_not_zero(load(kPointer, find_itable(klass, known), offsetof(vm::Itable, interface)));
  }
  return append({Op::is_subtype, Type::boolean, {klass, super}});
}

Node* Builder::find_itable(Node* klass, const vm::Class& interface) {
  const std::size_t slot = offsetof(vm::Class, hashed_itables) + interface.itable_slot * sizeof(vm::Itable);
  return append(
      {Op::find_itable, Type::long_, {klass, pointer(&interface), long_constant(static_cast<std::int64_t>(slot))}});
}

Block* Builder::open_block() {
  Block* block = graph.add_block();
  block->position = position;
  return block;
}

std::vector<Path> Builder::end(Node terminator, std::size_t successors) {
  append(std::move(terminator));
  path.block->frequency = path.frequency;
  const Path from = std::exchange(path, {});
  std::vector<Path> paths(successors, from);
  for (Path& to : paths) {
    to.block = open_block();
    Graph::connect(from.block, to.block);
  }
  return paths;
}

void Builder::jump(Block* target) {
  Graph::connect(path.block, target);
  end({Op::jump});
}

Path Builder::split(Node* condition, float probability) {
  if (condition->is_constant()) return condition->bits ? std::exchange(path, {}) : Path{};
  std::vector<Path> arms = end({.op = Op::branch, .inputs = {condition}, .probability = probability}, 2);
  arms[0].frequency *= probability;
  arms[1].frequency *= 1 - probability;
  path = arms[1];
  return arms[0];
}

void Builder::merge(std::span<const Path> paths) {
  if (paths.size() <= 1) {
    path = paths.empty() ? Path{} : paths[0];
    return;
  }
  Path merged{open_block(), paths[0].checkpoint, 0};
  for (const Path& each : paths) {
    if (each.checkpoint != merged.checkpoint) merged.checkpoint = nullptr;
    merged.frequency += each.frequency;
    path = each;
    jump(merged.block);
  }
  path = merged;
}

Node* Builder::merge_values(std::span<Node* const> values) {
  Node* common = values[0];
  for (Node* value : values) common = common_form(common, value);
  if (common) return common;
  return append({.op = Op::phi,
                 .type = values[0]->type,
                 .inputs = {values.begin(), values.end()},
                 .facts = common_facts(values)});
}

void Join::add(Path path, Node* value) {
  if (!path.block) return;
  paths_.push_back(path);
  if (value) values_.push_back(value);
}

Node* Join::finish() {
  builder_.merge(paths_);
  return values_.empty() ? nullptr : builder_.merge_values(values_);
}

}  // namespace jit
