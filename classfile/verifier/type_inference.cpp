/// Verification by type inference (JVMS 4.10.2): frames are merged where control joins, until none changes.
///
/// A subroutine is analysed once for all its callers. Each state therefore lists the subroutines that it is certainly
/// inside, with the locals that each has touched: a `ret` takes those from the subroutine, and the rest from the
/// caller.
#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "classfile/verifier/passes.h"

namespace classfile::verifier {
namespace {

struct ActiveCall {
  std::uint32_t entry;
  std::vector<bool> touched;  ///< by local
};
using ActiveCalls = std::vector<ActiveCall>;

struct State {
  Frame frame;
  ActiveCalls calls;  ///< outermost first
};

struct Subroutine {
  std::set<std::uint32_t> callers;    ///< the `jsr`s reached so far
  std::optional<std::uint32_t> exit;  ///< its one `ret`
};

/// Returns whether that added any.
bool add_touched(ActiveCall& call, const ActiveCall& more) {
  bool grew = false;
  for (std::size_t slot = 0; slot < call.touched.size(); ++slot) {
    if (call.touched[slot] || !more.touched[slot]) continue;
    call.touched[slot] = true;
    grew = true;
  }
  return grew;
}

/// The bci of a `new` could stand for two objects if they could enter or leave a subroutine uninitialised.
void forget_uninitialized(Frame& frame) {
  for (std::vector<ValueType>* slots : {&frame.locals, &frame.stack})
    for (ValueType& type : *slots)
      if (type.kind() == ValueType::uninitialized) type = ValueType::top;
}

class TypeInference {
public:
  TypeInference(Body& body, Effects& effects)
      : body_(body), effects_(effects), states_(body.code().bytes.size()), is_join_(states_.size()) {}

  void run() {
    find_joins();
    flow_to(0, effects_.frame().view(), {});
    // In sweeps through the code, so that most joins have seen all their forward edges when their turn comes.
    for (auto next = pending_.begin(); !pending_.empty();) {
      const std::uint32_t bci = pending_.extract(next == pending_.end() ? pending_.begin() : next).value();
      run_block(bci);
      next = pending_.upper_bound(bci);
    }
  }

private:
  /// Also checks the operands of all instructions, unreachable ones too.
  void find_joins() {
    for (const Bytecode& instruction : body_.instructions()) {
      body_.check(instruction);
      instruction.for_each_target(body_.code().bytes, [&](std::uint32_t target) {
        if (!body_.instruction_at(target)) reject_code("Illegal target of jump or branch");
        is_join_[target] = true;
      });
      // A return needs the states at both.
      if (instruction.in(Opcode::jsr, Opcode::ret)) is_join_[instruction.bci] = true;
    }
    for (const ExceptionHandler& handler : body_.code().handlers) is_join_[handler.target] = true;
  }

  void run_block(std::uint32_t bci) {
    effects_.start_from(states_[bci]->frame.view());
    calls_ = states_[bci]->calls;
    body_.budget.spend(size_of(calls_));
    do {
      const Bytecode& instruction = *body_.instruction_at(bci);
      run_instruction(instruction);
      if (!instruction.falls_through() || instruction.opcode == Opcode::jsr) return;
      bci = instruction.next;
    } while (bci < is_join_.size() && !is_join_[bci]);
    flow_to(bci, effects_.frame().view(), calls_);
  }

  void run_instruction(const Bytecode& instruction) {
    body_.position = instruction.bci;
    const bool must_construct = effects_.frame().must_construct;
    if (effects_.take_locals_changed() || body_.starts_range(instruction.bci) || !calls_.empty())
      flow_to_handlers(instruction.bci, must_construct);
    if (instruction.opcode == Opcode::jsr) return call_subroutine(instruction);
    if (instruction.opcode == Opcode::ret) return leave_subroutine(instruction);
    effects_.apply(instruction);
    note_touched(instruction);
    if (effects_.calls_constructor(instruction)) flow_to_handlers(instruction.bci, must_construct);
    instruction.for_each_target(body_.code().bytes,
                                [&](std::uint32_t target) { flow_to(target, effects_.frame().view(), calls_); });
  }

  void flow_to_handlers(std::uint32_t bci, bool must_construct) {
    body_.for_each_handler(bci, effects_.frame().locals, must_construct, [&](std::uint32_t target, FrameView frame) {
      if (body_.code().max_stack == 0) reject_code("Operand stack overflow");
      flow_to(target, frame, calls_);
    });
  }

  // Merging.

  std::size_t size_of(const ActiveCalls& calls) const {
    return calls.size() * (body_.code().max_locals + Budget::kInstructionSteps);
  }

  void flow_to(std::uint32_t bci, const FrameView& frame, const ActiveCalls& calls) {
    if (bci == states_.size()) reject_code("Control flow falls through code end");
    const std::size_t size = Budget::kInstructionSteps + frame.locals.size() + frame.stack.size() + size_of(calls);
    if (std::unique_ptr<State>& state = states_[bci]; !state) {
      body_.budget.keep(size);
      state = std::make_unique<State>(Frame(), calls);
      state->frame.assign(frame);
    } else {
      body_.budget.spend(size);
      const bool frame_changed = merge_frame(state->frame, frame);
      if (!merge_calls(state->calls, calls) && !frame_changed) return;
    }
    pending_.insert(bci);
  }

  /// These two return whether `known` changed.
  bool merge_frame(Frame& known, const FrameView& arriving) {
    if (known.stack.size() != arriving.stack.size()) reject_code("Inconsistent stack height");
    bool changed = known.locals.size() > arriving.locals.size() || (arriving.must_construct && !known.must_construct);
    known.must_construct |= arriving.must_construct;
    known.locals.resize(std::min(known.locals.size(), arriving.locals.size()));
    const auto merge = [&](ValueType& type, ValueType other) {
      if (type == other) return false;
      const ValueType merged = body_.types.merge(type, other);
      changed |= merged != std::exchange(type, merged);
      return merged == ValueType::top;
    };
    for (std::size_t slot = 0; slot < known.stack.size(); ++slot)
      if (const bool is_lost = merge(known.stack[slot], arriving.stack[slot]); is_lost)
        reject_code("Mismatched stack types");
    for (std::size_t slot = 0; slot < known.locals.size(); ++slot) merge(known.locals[slot], arriving.locals[slot]);
    return changed;
  }

  /// Keeps the calls that both have, in the same order.
  bool merge_calls(ActiveCalls& known, const ActiveCalls& arriving) {
    body_.budget.spend(known.size() * arriving.size());
    bool changed = false;
    auto rest = arriving.begin();
    for (auto call = known.begin(); call != known.end();) {
      const auto twin = std::ranges::find(rest, arriving.end(), call->entry, &ActiveCall::entry);
      if (twin == arriving.end()) {
        call = known.erase(call);
        changed = true;
      } else {
        changed |= add_touched(*call++, *twin);
        rest = twin + 1;
      }
    }
    return changed;
  }

  // Subroutines.

  void note_touched(const Bytecode& instruction) {
    const bool loads = instruction.in(Opcode::iload, Opcode::aload);
    if (calls_.empty() || !(loads || instruction.is_store())) return;
    const unsigned slots = slot_count(instruction.type_from(loads ? Opcode::iload : Opcode::istore));
    body_.budget.spend(calls_.size());
    for (ActiveCall& call : calls_) std::fill_n(call.touched.begin() + instruction.operand, slots, true);
  }

  void call_subroutine(const Bytecode& jsr) {
    const std::uint32_t entry = jsr.operand;
    if (std::ranges::count(calls_, entry, &ActiveCall::entry) > 0) reject_code("Recursive call to jsr entry");
    effects_.push({ValueType::return_address, entry});
    Frame frame = effects_.frame();
    forget_uninitialized(frame);
    calls_.push_back({entry, std::vector<bool>(body_.code().max_locals)});
    flow_to(entry, frame.view(), calls_);

    Subroutine& subroutine = subroutines_[entry];
    subroutine.callers.insert(jsr.bci);
    if (subroutine.exit) return_to(jsr, *states_[*subroutine.exit]);
  }

  void leave_subroutine(const Bytecode& ret) {
    const ValueType address = local_in(effects_.frame().locals, ret.operand);
    if (address.kind() != ValueType::return_address)
      body_.types.reject_type("Bad local variable type", address, "returnAddress");
    Subroutine& subroutine = subroutines_[address.detail()];
    if (subroutine.exit.value_or(ret.bci) != ret.bci) reject_code("Multiple returns to single jsr");
    subroutine.exit = ret.bci;
    for (const std::uint32_t caller : subroutine.callers) return_to(*body_.instruction_at(caller), *states_[ret.bci]);
  }

  void return_to(const Bytecode& jsr, const State& exit) {
    const auto call = std::ranges::find(exit.calls, std::uint32_t(jsr.operand), &ActiveCall::entry);
    if (call == exit.calls.end()) reject_code("Illegal return from subroutine");
    const State& caller = *states_[jsr.bci];
    State after{exit.frame, caller.calls};
    forget_uninitialized(after.frame);
    std::vector<ValueType>& locals = after.frame.locals;
    locals.resize(std::max(locals.size(), caller.frame.locals.size()));
    for (std::size_t slot = 0; slot < locals.size(); ++slot) {
      if (call->touched[slot]) continue;
      // If the subroutine has called super(), the caller's view of `this` is out of date.
      const ValueType before = local_in(caller.frame.locals, slot);
      if (before != ValueType::uninitialized_this || exit.frame.must_construct) locals[slot] = before;
    }
    for (ActiveCall& outer : after.calls) add_touched(outer, *call);
    flow_to(jsr.next, after.frame.view(), after.calls);
  }

  Body& body_;
  Effects& effects_;
  std::vector<std::unique_ptr<State>> states_;  ///< by bci: at the joins, and where subroutines return
  std::vector<bool> is_join_;
  std::set<std::uint32_t> pending_;
  std::map<std::uint32_t, Subroutine> subroutines_;  ///< by entry
  ActiveCalls calls_;                                ///< those of the frame in effects_
};

}  // namespace

void infer_types(Body& body, Effects& effects) { TypeInference(body, effects).run(); }

}  // namespace classfile::verifier
