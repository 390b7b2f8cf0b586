/// Verification by type checking (JVMS 4.10.1): one pass, in which every jump must fit the frame claimed for its
/// target.
#include <fmt/core.h>

#include "classfile/code_attributes.h"
#include "classfile/verifier/passes.h"
#include "classfile/verifier/stack_map.h"

namespace classfile::verifier {
namespace {

class TypeChecker {
public:
  TypeChecker(Body& body, Effects& effects) : body_(body), effects_(effects), map_(body, effects.frame().locals) {}

  void run() {
    std::size_t next_frame = 0;
    bool is_reached = true;
    for (const Bytecode& instruction : body_.instructions()) {
      body_.check(instruction);
      if (next_frame < map_.size() && map_.bci(next_frame) == instruction.bci) {
        const FrameView claimed = map_.frame(next_frame++);
        if (is_reached) require_fit(effects_.frame().view(), claimed, "Instruction type does not match stack map");
        effects_.start_from(claimed);
      } else if (!is_reached) {
        reject_code("Expecting a stack map frame");
      }
      check_instruction(instruction);
      is_reached = instruction.falls_through();
    }
    if (is_reached) reject_code("Control flow falls through code end");
  }

private:
  /// A headline, with a {} for the target where it has one.
  using Complaint = std::string_view;

  void check_instruction(const Bytecode& instruction) {
    const bool must_construct = effects_.frame().must_construct;
    if (effects_.take_locals_changed() || body_.starts_range(instruction.bci))
      check_handlers(instruction.bci, must_construct);
    effects_.apply(instruction);
    if (!body_.code().handlers.empty() && effects_.calls_constructor(instruction))
      check_handlers(instruction.bci, must_construct);
    instruction.for_each_target(body_.code().bytes, [&](std::uint32_t target) {
      check_jump(effects_.frame().view(), target, "Inconsistent stackmap frames at branch target {}");
    });
  }

  void check_handlers(std::uint32_t bci, bool must_construct) {
    body_.for_each_handler(bci, effects_.frame().locals, must_construct, [&](std::uint32_t target, FrameView frame) {
      check_jump(frame, target, "Stack map does not match the one at exception handler {}");
    });
  }

  void check_jump(const FrameView& frame, std::uint32_t target, Complaint complaint) {
    const std::optional<FrameView> claimed = map_.find(target);
    if (!claimed) reject_code(fmt::format("Expecting a stackmap frame at branch target {}", std::int32_t(target)));
    require_fit(frame, *claimed, complaint, target);
  }

  void require_fit(const FrameView& frame, const FrameView& claimed, Complaint complaint, std::uint32_t target = 0) {
    body_.budget.spend(Budget::kInstructionSteps + claimed.locals.size() + claimed.stack.size());
    const auto reject = [&](std::string_view reason) {
      reject_code(fmt::format("{}\n{}", fmt::format(fmt::runtime(complaint), target), reason));
    };
    const auto compare = [&](Types found, Types wanted, std::string_view part) {
      TypeSystem& types = body_.types;
      for (std::size_t slot = 0; slot < wanted.size(); ++slot)
        if (!types.is_assignable(local_in(found, slot), wanted[slot])) [[unlikely]]
          reject(fmt::format("Type {} (current frame, {}[{}]) is not assignable to {} (stack map)",
                             types.describe(local_in(found, slot)), part, slot, types.describe(wanted[slot])));
    };
    if (frame.stack.size() != claimed.stack.size()) reject("Current frame's stack size doesn't match stackmap.");
    compare(frame.locals, claimed.locals, "locals");
    compare(frame.stack, claimed.stack, "stack");
    if (frame.must_construct && !claimed.must_construct) reject("The stack map forgets that this is uninitialized.");
  }

  Body& body_;
  Effects& effects_;
  StackMap map_;
};

}  // namespace

void check_types(Body& body, Effects& effects) {
  for_each_row(body.code(), body.file.pool, "LocalVariableTable", [&](ByteReader& row) {
    const unsigned start = row.u2();
    if (!body.is_boundary(start) || !body.is_boundary(start + row.u2()))
      reject_table("Illegal local variable table range");
    row.take(6);  // the name, the descriptor and the slot
  });
  TypeChecker(body, effects).run();
}

}  // namespace classfile::verifier
