// Casts, instanceof and array-store checks, and the profile of classes behind them.
#include "jit/frontend/parser.h"
#include "jit/runtime/helpers.h"
#include "vm/classes/loading.h"

namespace jit {
namespace {

bool is_known_instance(const Node* reference, const vm::Class& klass) {
  return reference->facts.klass && reference->facts.klass->is_subtype_of(klass);
}

}  // namespace

/// Only for arrays of primitives, whose class is exact and the same in every loader.
Facts Parser::declared_facts(std::string_view descriptor) {
  if (descriptor.size() != 2 || descriptor[0] != '[') return {};
  return {&vm::primitive_array_class(classfile::type_of(descriptor.substr(1))), true};
}

/// A profile keeps no class alive, and the code must not either. So it uses one only if that lives as long as the
/// keeper, or can become the keeper.
bool Parser::may_depend_on(vm::Class& klass) const {
  if (klass.is_permanent()) return true;
  vm::Thread& thread = unit_.thread;
  if (gc::load_if_alive(thread, *klass.mirror) == gc::Address::null) return false;
  vm::Class*& keeper = unit_.compilation.keeper;
  if (!vm::outlives(thread, klass.element(), *keeper)) {
    if (!may_speculate() || !vm::outlives(thread, *keeper, klass)) return false;
    keeper = &klass;
  }
  unit_.constants.mirror(klass);  // a handle, until the compilation is over
  return true;
}

Parser::SeenClasses Parser::seen_classes() const {
  SeenClasses seen{.is_complete = true};
  for (const std::uint32_t word : step().profile) {
    if (word == 0) continue;
    auto* klass = vm::from_word<vm::Class*>(word);
    if (vm::Step::is_class(word) && may_depend_on(*klass)) {
      seen.classes.push_back(klass);
    } else {
      seen.is_complete = false;
    }
  }
  seen.is_complete &= !seen.classes.empty();
  const std::uint32_t votes = step().profile[1];
  seen.has_favourite = seen.classes.size() == 1 && vm::Step::is_votes(votes) && votes > vm::Step::kMostVotes / 2;
  return seen;
}

Node* Parser::guard_class(Node* object, vm::Class& klass) {
  return guard(b_.test(Relation::equal, b_.class_of(object), b_.pointer(&klass)), object, {&klass, true, true});
}

/// Bets that the reference is what this instruction has always seen.
Node* Parser::as_profiled(Node* reference) {
  const SeenClasses seen = seen_classes();
  const Facts facts = reference->facts;
  if (!may_speculate() || seen.classes.empty() || step().has_seen(vm::kSawNull) || reference->is_constant())
    return reference;
  if (!facts.is_non_null) reference = remember(guard(b_.is_not_zero(reference), reference, facts.without_null()));
  // A profile is shared by all callers, so it may contradict what is known in this one.
  if (facts.is_exact || !seen.is_complete || seen.classes.size() > 1 ||
      (facts.klass && !seen.classes[0]->is_subtype_of(*facts.klass)))
    return reference;
  return remember(guard_class(reference, *seen.classes[0]));
}

Node* Parser::unless_null(Node* reference, Node* if_null, support::FunctionRef<Node*(Node*)> body) {
  if (reference->facts.is_non_null) return body(reference);
  Join join(b_);
  join.add(b_.split(b_.is_zero(reference), step().has_seen(vm::kSawNull) ? 0.3F : kRarely), if_null);
  if (b_.is_reachable()) join.arrive(body(b_.refine(reference, reference->facts.without_null())));
  return join.finish();
}

void Parser::test_type() {
  const bool is_cast = instruction().op == classfile::Op::check_cast;
  if (vm::Class* klass = step().linked<vm::Class>()) {
    if (is_cast) return check_cast(*klass);
    Node* reference = operand_a();
    return set_result(instance_of(is_known_instance(reference, *klass) ? reference : as_profiled(reference), *klass));
  }
  // Null passes without the class being resolved.
  leave_if(b_.is_not_zero(operand_a()), [&] { leave_unlinked(); });
  if (!is_cast) set_result(b_.int_constant(0));
}

Node* Parser::instance_of(Node* reference, vm::Class& klass) {
  return unless_null(reference, b_.int_constant(0),
                     [&](Node* object) { return b_.convert(b_.is_instance(object, klass), Type::int_); });
}

void Parser::check_cast(vm::Class& klass) {
  if (operand_a()->is_constant() || is_known_instance(operand_a(), klass) || klass.display_depth == 0) return;
  Node* reference = as_profiled(operand_a());
  if (is_known_instance(reference, klass)) return;

  const Facts facts{&klass, klass.is(classfile::kFinal) && !klass.component, reference->facts.is_non_null};
  Node* checked = unless_null(reference, reference, [&](Node* object) {
    return check(b_.is_instance(object, klass), object, facts,
                 [&] { call_runtime(helpers::throw_class_cast, {b_.class_of(object), b_.pointer(&klass)}); });
  });
  remember(facts.is_non_null ? checked : b_.refine(reference, facts));
}

void Parser::check_store(Node* array, Node* value) {
  vm::Class* known = array->facts.is_exact ? array->facts.klass->component : nullptr;
  if (known && (known->display_depth == 0 || is_known_instance(value, *known))) return;
  unless_null(value, nullptr, [&](Node* object) -> Node* {
    Node* wanted = known ? b_.pointer(known) : b_.load(kVmConstant, b_.class_of(array), offsetof(vm::Class, component));
    Node* klass = b_.class_of(object);
    check(b_.is_subtype(klass, wanted), object, {}, [&] { call_runtime(helpers::throw_array_store, {klass}); });
    return nullptr;
  });
}

}  // namespace jit
