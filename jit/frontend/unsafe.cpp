// The intrinsics of jdk.internal.misc.Unsafe. Its accessors take (this, object, offset, ...), and are named for an
// operation, a type and an ordering: getIntAcquire, compareAndSetReference.
#include <algorithm>
#include <utility>

#include "jit/frontend/intrinsics.h"
#include "jit/runtime/helpers.h"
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

}  // namespace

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
  if (access.type == Type::reference || arguments_[1]->facts.is_non_null) return b_.append(std::move(node));
  if (!vm::has_mapped_files) {
    parser_.guard(b_.is_zero(b_.load({Type::byte, kVmMemory}, b_.pointer(&vm::has_mapped_files), 0)));
    return b_.append(std::move(node));
  }

  FrameState* before = parser_.checkpoint();
  node.access.order = std::max(access.order, Order::opaque);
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
