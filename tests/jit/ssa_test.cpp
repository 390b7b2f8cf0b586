#include <algorithm>
#include <catch2/catch.hpp>

#include "jit/frontend/control_flow.h"
#include "jit/ssa/builder.h"
#include "jit/ssa/passes.h"

namespace jit {
namespace {

using Bytecode = classfile::Op;

constexpr Access kIntElements{Type::int_, Alias(Type::int_), Order::plain, 2};
constexpr Access kSomeField{Type::int_, 100};

/// `for (int i = 0; i < limit; i++) array[i] = array.someField`, left open for more to be added to its body.
struct FillLoop {
  FillLoop() {
    graph.entry()->loop_entry = at_entry;
    b.jump(header);
    b.path = {header};
    counter = b.append({Op::phi, Type::int_, {b.int_constant(0)}});
    after = b.split(b.test(Relation::greater_equal, counter, limit), kRarely);
    null_check = guard(b.is_not_zero(array), array);
    bounds_check = guard(b.test(Relation::below, counter, b.length_of(null_check)), counter);
    field = b.load(kSomeField, null_check, 16);
    b.store(kIntElements, null_check, 12, bounds_check, field);
  }

  Node* guard(Node* condition, Node* value) {
    return b.append({.op = Op::guard, .type = value->type, .inputs = {condition, value}, .state = in_body});
  }

  void close_and_optimize(std::int32_t step = 1) {
    counter->inputs.push_back(b.arithmetic(Bytecode::add, counter, b.int_constant(step)));
    b.jump(header);
    b.path = after;
    b.end({Op::return_});
    remove_redundant_phis(graph);
    hoist_checks(graph);
    remove_dead_nodes(graph);
  }

  Graph graph;
  Builder b{graph, graph.entry()};
  FrameState* at_entry = graph.add(FrameState{});
  FrameState* in_body = graph.add(FrameState{});
  Node* array = b.append({Op::parameter, Type::reference});
  Node* limit = b.append({Op::parameter, Type::int_, {}, 1});
  Block* header = b.open_block();
  Path after;
  Node* counter;
  Node* null_check;
  Node* bounds_check;
  Node* field;
};

TEST_CASE("constants fold with Java's wrapping and shift distances") {
  Graph graph;
  Builder b(graph, graph.entry());
  CHECK(b.arithmetic(Bytecode::add, b.int_constant(INT32_MAX), b.int_constant(1))->is_constant(INT32_MIN));
  CHECK(b.arithmetic(Bytecode::shift_right_unsigned, b.int_constant(-1), b.int_constant(60))->is_constant(15));
  CHECK(b.convert(b.int_constant(-1), Type::char_)->is_constant(0xffff));
  CHECK(b.test(Relation::below, b.int_constant(-1), b.int_constant(5))->is_constant(0));
  CHECK(graph.entry()->nodes.empty());
}

TEST_CASE("a branch on a comparison of reals keeps its answer for NaN") {
  Graph graph;
  Builder b(graph, graph.entry());
  Node* real = b.append({Op::parameter, Type::double_});
  Node* less = b.test(Relation::less, b.compare(real, b.constant(Type::double_, 0), -1), b.int_constant(0));
  CHECK(less->inputs[0] == real);
  CHECK(less->bits == 1);
  CHECK(b.opposite(less)->bits == 0);
}

TEST_CASE("a merge forgets what only one arm knew, and needs no phi for that") {
  Graph graph;
  Builder b(graph, graph.entry());
  Node* reference = b.append({Op::parameter, Type::reference});
  Join join(b);
  join.add(b.split(b.is_zero(reference), 0.5), reference);
  join.arrive(b.refine(reference, {.is_non_null = true}));
  CHECK(join.finish() == reference);
}

TEST_CASE("a counted loop's checks and invariant loads move before it") {
  FillLoop loop;
  loop.close_and_optimize();
  CHECK(loop.null_check->block == loop.graph.entry());
  CHECK(loop.null_check->state == loop.at_entry);
  CHECK(loop.null_check->reason == vm::DeoptReason::hoisted_check);
  CHECK(loop.field->block == loop.graph.entry());
  CHECK(loop.bounds_check->op == Op::refine);
}

TEST_CASE("a counter that moves away from its limit keeps its bounds check") {
  FillLoop loop;
  loop.close_and_optimize(-1);
  CHECK(loop.bounds_check->op == Op::guard);
  CHECK(loop.bounds_check->state == loop.in_body);
}

TEST_CASE("a load stays in a loop that may change what it reads") {
  FillLoop loop;
  SECTION("by a store") { loop.b.store(kSomeField, loop.null_check, 16, nullptr, loop.counter); }
  SECTION("by a call") { loop.b.append({.op = Op::call, .inputs = {loop.b.long_constant(0)}}); }
  SECTION("by reading a volatile") { loop.b.load({Type::int_, 200, Order::sequential}, loop.null_check, 20); }
  SECTION("by the collector") { loop.field->access.order = Order::opaque; }
  loop.close_and_optimize();
  CHECK(loop.field->block != loop.graph.entry());
}

TEST_CASE("a value lives if only the interpreter would need it") {
  FillLoop loop;
  Node* needed = loop.b.negate(loop.counter);
  Node* unused = loop.b.negate(loop.counter);
  FrameState* state = loop.graph.add(FrameState{.values = {{0, needed}}});
  loop.b.append({.op = Op::guard, .inputs = {loop.b.is_zero(loop.counter)}, .state = state});
  loop.close_and_optimize();
  CHECK(std::ranges::count(needed->block->nodes, needed) == 1);
  CHECK(std::ranges::count(unused->block->nodes, unused) == 0);
}

TEST_CASE("a loop with two ways in is irreducible, but not when seen from inside") {
  classfile::RegisterCode code;
  code.register_count = 2;
  code.instructions = {{.op = Bytecode::branch_zero, .type = Type::int_, .index = 2},
                       {.op = Bytecode::add_constant, .type = Type::int_, .dst = 1, .a = 1},
                       {.op = Bytecode::branch_zero, .type = Type::int_, .a = 1, .index = 1},
                       {.op = Bytecode::return_}};
  CHECK_FALSE(ControlFlow(code, 0).is_reducible());

  const ControlFlow inside(code, 1);
  CHECK(inside.is_reducible());
  CHECK(inside.block_at(1).assigned == std::vector<bool>{false, true});
  CHECK(inside.leaves_loop(2, 3));
  CHECK_FALSE(inside.leaves_loop(2, 1));
}

}  // namespace
}  // namespace jit
