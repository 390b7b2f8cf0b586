#include "vm/interpreter/method_code.h"

#include <algorithm>
#include <tuple>

#include "classfile/lock_balance.h"
#include "vm/baseline/baseline.h"
#include "vm/classes/access.h"
#include "vm/classes/constants.h"
#include "vm/classes/loader.h"
#include "vm/classes/low_memory.h"
#include "vm/compilation/history.h"
#include "vm/compilation/hotness.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/linking.h"
#include "vm/interpreter/lock_list.h"
#include "vm/interpreter/scoped_values.h"

namespace vm {
namespace {

using classfile::Instruction;
using classfile::Op;

bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }

StepHandler handler_for(const Instruction& instruction, const Step& step) {
  const Op op = instruction.op;
  if (instruction.is_call()) return call_handler(instruction, step);
  if (op >= Op::new_object || op == Op::load_constant) return object_handler(instruction, step);
  if (op >= Op::get_field) return field_handler(instruction, step);
  if (op >= Op::jump) return control_handler(instruction, step.linked<Step>() <= &step);
  return arithmetic_handler(instruction);
}

/// Nobody else sees the step yet, so its stores need no ordering.
void prepare(MethodCode& owner, const Instruction& instruction, Step& step) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  const Op op = instruction.op;
  step.dst = instruction.dst;
  step.a = instruction.a;
  step.b = instruction.b;
  step.c = instruction.c;

  if (instruction.is_call()) {
    std::array<classfile::Register, kRegisterArguments> first{};
    const auto arguments = owner.code.arguments(instruction);
    for (std::size_t index = 0; index < std::min(arguments.size(), first.size()); ++index)
      first[index] = arguments[index].reg;
    std::tie(step.a, step.b, step.c, step.d) = std::tuple_cat(first);
    // One register more than the code needs takes the result that a void method does not give.
    if (instruction.type == classfile::Type::void_) step.dst = owner.code.register_count;
  } else if (is_between(op, Op::jump, Op::branch_zero)) {
    step.link.store(&owner.steps[instruction.index], kRelaxed);
  } else if (op == Op::constant) {
    step.link.store(from_word<void*>(instruction.constant), kRelaxed);
  } else {
    step.operand.store(static_cast<std::int32_t>(op == Op::switch_ ? instruction.index : instruction.constant),
                       kRelaxed);
  }
  const bool lists_lock = owner.top_tier == Tier::interpreter && is_between(op, Op::monitor_enter, Op::monitor_exit);
  step.handler.store(instruction.names_pool_entry() ? link_and_run
                     : lists_lock                   ? lock_list_handler(op)
                                                    : handler_for(instruction, step),
                     kRelaxed);
}

std::span<Step> new_steps(std::size_t count) {
  auto* steps = reinterpret_cast<Step*>(low_memory().take(count * sizeof(Step)).data());
  std::uninitialized_value_construct_n(steps, count);
  return {steps, count};
}

}  // namespace

Word link_and_run(Thread* thread, Step* step, Word* r) {
  MethodCode& code = *InterpretedFrame::of(r).code;
  const Instruction& instruction = code.instruction_of(step);
  const bool tests_null = instruction.tests_type() && !r[step->a];
  bool is_linked = false;
  if (!tests_null && !in_vm(thread, step, r, [&] { is_linked = link_step(*thread, code, code.index_of(step)); }))
    CONTINUE_IN(unwind, step);

  // While a class is being initialised, other threads must come through here and wait for it.
  const StepHandler handler = handler_for(instruction, *step);
  if (is_linked) step->handler.store(handler, std::memory_order_release);
  CONTINUE_IN(handler, step);
}

MethodCode::MethodCode(Method& method, classfile::RegisterCode lowered)
    : method(method),
      code(std::move(lowered)),
      steps(new_steps(code.instructions.size())),
      frame_size(sizeof(InterpretedFrame) + std::max(code.register_count + 1, kRegisterArguments) * sizeof(Word)),
      top_tier(find_top_tier()),
      calls_left(first_calls()),
      loops_left(first_iterations()) {
  for (std::size_t index = 0; index < steps.size(); ++index) prepare(*this, code.instructions[index], steps[index]);
}

Tier MethodCode::find_top_tier() const {
  if (!classfile::has_balanced_locks(code)) return Tier::interpreter;
  // The classes that handlers name were loaded when the method's own was linked.
  const auto forbids = [&](const classfile::Handler& handler) { return is_forbidden(handler); };
  const bool has_forbidden_handler = !method.holder->loader->is_boot() && std::ranges::any_of(code.handlers, forbids);
  return has_forbidden_handler || binds_scoped_values(method) ? Tier::baseline : Tier::optimizer;
}

MethodCode::~MethodCode() {
  delete history.load();
  for (const Step& step : steps)
    if (step.dispatch == Dispatch::dynamic) delete step.linked<DynamicCall>();
  delete baseline.load();
  low_memory().give_back(std::as_writable_bytes(steps));
}

void* MethodCode::operator new(std::size_t size) { return low_memory().take(size).data(); }

void MethodCode::operator delete(void* memory, std::size_t size) {
  low_memory().give_back({static_cast<std::byte*>(memory), size});
}

std::string MethodCode::name() const { return fmt::format("{}::{}", method.holder->java_name(), method.name); }

void MethodCode::forget_classes(support::FunctionRef<bool(std::uint32_t)> is_dead) {
  for (Step& step : steps) {
    if (is_between(instruction_of(&step).op, Op::jump, Op::branch_zero)) continue;  // their profiles are counts
    for (std::atomic<std::uint32_t>& entry : step.profile)
      if (std::uint32_t word = entry; Step::is_class(word) && is_dead(word)) entry.compare_exchange_strong(word, 0);
  }
}

MethodCode& MethodCode::of(Thread& thread, Method& method) {
  MethodCode* known = method.code;
  if (known) return *known;
  try {
    std::unique_ptr<MethodCode> made(
        new MethodCode(method, classfile::RegisterCode::lower(*method.holder->file, *method.info)));
    return method.code.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
  } catch (const classfile::Error& error) {
    throw_class_error(thread, error);
  } catch (const std::bad_alloc&) {
    throw_out_of_class_space(thread);
  }
}

const classfile::Liveness& MethodCode::liveness() {
  std::call_once(liveness_once_, [this] { liveness_ = std::make_unique<classfile::Liveness>(code); });
  return *liveness_;
}

const classfile::HeldLocals& MethodCode::held_locals() {
  std::call_once(held_locals_once_,
                 [this] { held_locals_ = std::make_unique<classfile::HeldLocals>(code, method.argument_types()); });
  return *held_locals_;
}

Class* MethodCode::caught_class(const classfile::Handler& handler) const {
  Class& holder = *method.holder;
  std::atomic<void*>& resolved = holder.resolved[handler.catch_type];
  if (void* known = resolved) return static_cast<Class*>(known);
  Class* loaded = holder.loader->find_loaded(holder.file->pool.text(handler.catch_type));
  if (loaded && can_access(holder, *loaded)) resolved = loaded;
  return loaded;
}

bool MethodCode::is_forbidden(const classfile::Handler& handler) const {
  return handler.catch_type != 0 && caught_class(handler) && !method.holder->resolved[handler.catch_type];
}

const classfile::Handler* MethodCode::find_handler(std::uint32_t index, const Class& thrown,
                                                   const classfile::Handler* failed) const {
  const auto covers_failed = [&](const classfile::Handler& handler) {
    const std::uint16_t bci = code.instructions[failed->target].bci;
    return std::ranges::any_of(method.info->code->handlers, [&](const classfile::ExceptionHandler& row) {
      return row.target == code.instructions[handler.target].bci && row.start <= bci && bci < row.end;
    });
  };
  for (const classfile::Handler& handler :
       std::span(code.handlers).subspan(failed ? failed - code.handlers.data() + 1 : 0)) {
    if (index < handler.start || index >= handler.end) continue;
    if (handler.catch_type == 0) return &handler;
    if (failed && !covers_failed(handler)) continue;
    const Class* caught = caught_class(handler);
    if (caught && (thrown.is_subtype_of(*caught) || is_forbidden(handler))) return &handler;
  }
  return nullptr;
}

}  // namespace vm
