#include "runtime/watch/locals.h"

#include <algorithm>

#include "vm/execution/frame_cursor.h"
#include "vm/execution/stack_walk.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/method_code.h"
#include "vm/threads/carrier.h"

namespace runtime {
namespace {

/// The outermost, if several methods share the cursor's next frame.
const vm::Method* method_of_next(vm::FrameCursor cursor, vm::InterpretedFrame*& interpreted) {
  const vm::Method* method = nullptr;
  cursor.step(
      [&](vm::Frame& record) {
        if (record.kind == vm::FrameKind::interpreted) interpreted = static_cast<vm::InterpretedFrame*>(&record);
        method = record.method;
        return true;
      },
      [&](const vm::CompiledCode& code, const vm::CompiledFrame& frame) {
        return code.for_each_activation(frame, [&](vm::Activation call) {
          method = call.method;
          return true;
        });
      });
  return method;
}

std::string name_of_local(vm::InterpretedFrame* frame, std::uintptr_t location) {
  if (!frame) return "(optimised)";
  const auto& registers = frame->code->code.locals;
  const auto found = std::ranges::find(registers, (location - vm::to_word(frame->registers())) / sizeof(vm::Word));
  if (found == registers.end()) return "(temporary)";
  const auto slot = std::uint16_t(found - registers.begin());
  const vm::Method& method = *frame->method;
  if (slot == 0 && !method.is_static()) return "this";
  const auto name = method.info->code->local_name(method.holder->file->pool, slot, vm::activation_of(*frame)->bci);
  return name ? std::string(*name) : fmt::format("local {}", slot);
}

}  // namespace

std::vector<Local> read_locals(vm::Thread& active) {
  std::vector<Local> locals;
  const std::string& thread = active.carrier->name;
  for (vm::Thread* stack = &active; stack; stack = stack->parent) {
    stack->handles.for_each([&](vm::Object*& handle) {
      if (handle) locals.push_back({vm::to_word(&handle), vm::address_of(handle), "(handle)", "", thread});
    });
    vm::FrameCursor cursor(*stack);
    for (bool has_more = true; has_more;) {
      vm::InterpretedFrame* frame = nullptr;
      const vm::Method* method = method_of_next(cursor, frame);
      const auto add = [&](gc::Address& object) {
        const std::uintptr_t location = vm::to_word(&object);
        locals.push_back({location, object, name_of_local(frame, location),
                          fmt::format("{}.{}", method->holder->java_name(), method->name), thread});
      };
      has_more = vm::visit_next_frame(cursor, add, [](gc::Slot&) {});
    }
  }
  std::ranges::reverse(locals);
  return locals;
}

}  // namespace runtime
