// The intrinsics of jdk.internal.misc.Unsafe. Its accessors take (this, object, offset, ...), and are named for an
// operation, a type and an ordering: getIntAcquire, compareAndSetReference. And the check that guards a memory segment.
#include <algorithm>
#include <utility>

#include "jit/frontend/intrinsics.h"
#include "jit/runtime/helpers.h"
#include "vm/classes/loader.h"
#include "vm/compilation/history.h"
#include "vm/objects/array_copy.h"
#include "vm/vm.h"

namespace jit {
namespace {

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Void if the text starts with none.
Type consume_type(std::string_view& text) {
  static constexpr std::pair<std::string_view, Type> kTypes[] = {
      {"Boolean", Type::boolean}, {"Byte", Type::byte},      {"Char", Type::char_},
      {"Short", Type::short_},    {"Int", Type::int_},       {"Long", Type::long_},
      {"Float", Type::float_},    {"Double", Type::double_}, {"Reference", Type::reference}};
  for (const auto& [word, type] : kTypes)
    if (consume(text, word)) return type;
  return Type::void_;
}

std::optional<Access> access_named(std::string_view text) {
  const Type type = consume_type(text);
  if (type == Type::void_) return {};
  if (text == "Volatile") return Access{type, kAnyMemory, Order::sequential};
  if (text == "Acquire" || text == "Release") return Access{type, kAnyMemory, Order::acquire_release};
  if (text == "Opaque") return Access{type, kAnyMemory, Order::opaque};
  // Any reference may turn out to be in a weak field.
  if (text.empty() || text == "Unaligned")
    return Access{type, kAnyMemory, type == Type::reference ? Order::opaque : Order::unchecked};
  return {};
}

/// Memory outside the heap counts as the elements of a byte[], since a buffer's base may be either.
Alias alias_within(const Node* base) {
  if (base->is_constant()) return static_cast<Alias>(Type::byte);
  const vm::Class* klass = base->facts.klass;
  if (!klass || klass->kind != gc::ShapeKind::primitive_array) return kAnyMemory;
  const Type element = klass->component->primitive == Type::boolean ? Type::byte : klass->component->primitive;
  return element == Type::byte || base->facts.is_non_null ? static_cast<Alias>(element) : kAnyMemory;
}

/// No other thread can close one of these while it is in use.
constexpr std::string_view kUnsharedSessions[] = {
    "jdk/internal/foreign/ConfinedSession", "jdk/internal/foreign/GlobalSession",
    "jdk/internal/foreign/GlobalSession$HeapSession", "jdk/internal/foreign/ImplicitSession"};

}  // namespace

/// The bytecode reads the state at each access, for the sake of shared arenas. This bets on another kind, whose check
/// can leave a loop.
Intrinsics::Result Intrinsics::arena() {
  if (name_ != "checkValidStateRaw" || !parser_.may_speculate() || parser_.step().has_seen(vm::kHasThrown)) return {};
  vm::Class& holder = *method_.holder;
  const bool may_be_shared = holder.declared_method("createShared", "()Ljdk/internal/foreign/MemorySessionImpl;")->code;
  if (may_be_shared && vm::MethodCode::History::of(parser_.unit_.compilation.code).discards > 0) return {};

  const auto either = [&](Node* a, Node* b) { return b_.arithmetic(classfile::Op::or_, a, b); };
  const auto read = [&](std::string_view name) {
    const vm::Field* field = holder.declared_field(name);
    return b_.load({field->type, reinterpret_cast<Alias>(field)}, arguments_[0], field->offset);
  };
  Node* session_class = b_.class_of(arguments_[0]);
  Node* is_unshared = b_.constant(Type::boolean, 0);
  for (const std::string_view name : kUnsharedSessions)
    if (const vm::Class* klass = vm::Loader::boot().find_loaded(name))
      is_unshared = either(is_unshared, b_.test(Relation::equal, session_class, b_.pointer(klass)));
  if (is_unshared->is_constant(0)) return {};
  parser_.guard(is_unshared);

  Node* owner = read("owner");
  Node* current = b_.load({Type::reference, kVmMemory}, b_.thread(), offsetof(vm::Thread, java_thread));
  parser_.guard(either(b_.is_zero(owner), b_.test(Relation::equal, owner, current)));
  parser_.guard(b_.test(Relation::greater_equal, read("state"), b_.int_constant(0)));
  return nullptr;
}

/// A short copy is a memmove, unless it might fault.
Intrinsics::Result Intrinsics::unsafe_copy() {
  if (vm::has_mapped_files) return {};
  guard_no_mapped_files();
  return unless(b_.test(Relation::above_equal, arguments_.back(), b_.long_constant(vm::kShortCopy)), [&] {
    b_.append({.op = Op::copy, .inputs = {arguments_.begin() + 1, arguments_.end()}});
    return nullptr;
  });
}

void Intrinsics::guard_no_mapped_files() {
  parser_.guard(b_.is_zero(b_.load({Type::byte, kVmMemory}, b_.pointer(&vm::has_mapped_files), 0)));
}

Intrinsics::Result Intrinsics::unsafe() {
  if (name_.ends_with("Fence")) {
    b_.fence(name_ == "fullFence"         ? Order::sequential
             : name_ == "storeStoreFence" ? Order::plain
                                          : Order::acquire_release);
    return nullptr;
  }
  if (name_ == "allocateInstance") {
    vm::Class* known = known_class(arguments_[1]);
    if (!known || !known->file || known->is(classfile::kAbstract) || known->kind == gc::ShapeKind::self_describing ||
        !known->is_initialized())
      return {};
    return parser_.new_object(*known);
  }
  if (name_ == "copyMemory0") return unsafe_copy();
  if (!method_.descriptor.starts_with("(Ljava/lang/Object;J")) return {};

  // Every ordering of an atomic update is the same instruction on x86-64.
  std::string_view rest = name_;
  if (consume(rest, "getAndAdd")) return unsafe_update(Op::fetch_add, consume_type(rest));
  if (consume(rest, "getAndSet")) return unsafe_update(Op::exchange, consume_type(rest));
  if (consume(rest, "compareAndExchange")) return unsafe_update(Op::compare_exchange, consume_type(rest));
  if (consume(rest, "compareAndSet") || consume(rest, "weakCompareAndSet")) {
    const Result found = unsafe_update(Op::compare_exchange, consume_type(rest));
    return found ? b_.convert(b_.test(Relation::equal, *found, arguments_[3]), Type::int_) : found;
  }

  const bool gets = arguments_.size() == 3 && consume(rest, "get");
  const bool puts = arguments_.size() == 4 && consume(rest, "put");
  const std::optional<Access> access = gets || puts ? access_named(rest) : std::nullopt;
  if (!access) return {};
  if (gets) return unsafe_get(*access);
  unsafe_access(Op::store, *access, {arguments_[3]});
  return nullptr;
}

/// With a null object the memory may be a mapped file, and touching it faults if that has shrunk. The signal handler
/// then skips the instruction, and the interpreter makes the access again and throws. The test for that keeps a loop
/// from being vectorised, so a program pays for it only once it has mapped a file.
Node* Intrinsics::unsafe_access(Op op, Access access, const Values& operands) {
  Node node{.op = op,
            .type = op == Op::store ? Type::void_ : classfile::widened(access.type),
            .inputs = {arguments_[1], arguments_[2]},
            .access = access};
  node.inputs.insert(node.inputs.end(), operands.begin(), operands.end());
  if (access.order == Order::unchecked) node.access.alias = alias_within(arguments_[1]);
  if (access.type == Type::reference || arguments_[1]->facts.is_non_null) return b_.append(std::move(node));
  if (!vm::has_mapped_files) {
    guard_no_mapped_files();
    return b_.append(std::move(node));
  }

  FrameState* before = parser_.checkpoint();
  node.access = {access.type, kAnyMemory, std::max(access.order, Order::opaque)};
  Node* result = b_.append(std::move(node));
  Node* has_faulted = b_.load({Type::byte, kAnyMemory, Order::opaque}, b_.thread(), offsetof(vm::Thread, has_faulted));
  b_.append({.op = Op::guard, .inputs = {b_.is_zero(has_faulted)}, .state = before});
  b_.graph.tests_for_faults = true;
  return result;
}

Intrinsics::Result Intrinsics::unsafe_get(Access access) {
  Node* value = unsafe_access(Op::load, access);
  return access.type == Type::boolean ? b_.convert(b_.is_not_zero(value), Type::int_) : value;
}

Intrinsics::Result Intrinsics::unsafe_update(Op op, Type type) {
  const Values operands(arguments_.begin() + 1, arguments_.end());
  if (type == Type::reference)
    return op == Op::exchange ? b_.call_leaf(helpers::exchange, type, operands)
                              : b_.call_leaf(helpers::compare_and_exchange, type, operands);
  if (type != Type::int_ && type != Type::long_) return {};
  return unsafe_access(op, {type, kAnyMemory, Order::sequential}, {operands.begin() + 2, operands.end()});
}

}  // namespace jit
