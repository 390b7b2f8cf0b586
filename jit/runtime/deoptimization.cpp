#include "jit/runtime/deoptimization.h"

#include <fmt/core.h>

#include <cstdarg>

#include "vm/compilation/compiler_thread.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/history.h"
#include "vm/interpreter/interpreter.h"

namespace jit {
namespace {

vm::Word read(vm::Thread& thread, const DeoptExit::Value& value, const std::vector<vm::Word>& arguments) {
  using enum DeoptExit::Value::Source;
  if (value.source == root) return vm::to_word(vm::load(thread, *vm::from_word<gc::Slot*>(value.bits)));
  return value.source == argument ? arguments[value.bits] : value.bits;
}

void report(const DeoptExit& exit) {
  if (!vm::on_deoptimization(*exit.compilation, exit.reason) || !*vm::print_compilation) return;
  const DeoptExit::Frame& frame = exit.frames.back();
  vm::print_event(*exit.compilation,
                  fmt::format("discarded at or after bytecode {} of {}", frame.code->code.instructions[frame.index].bci,
                              frame.code->method.name));
}

}  // namespace

vm::Word deoptimize(vm::Thread* thread, const DeoptExit* exit, ...) {
  std::vector<vm::Word> arguments(exit->argument_count);
  va_list list;
  va_start(list, exit);
  for (vm::Word& argument : arguments) argument = va_arg(list, vm::Word);
  va_end(list);

  std::vector<vm::SuspendedMethod> methods;
  for (const DeoptExit::Frame& frame : exit->frames) {
    std::vector<vm::Word> registers(frame.code->code.register_count);
    for (const DeoptExit::Value& value : frame.values) registers[value.reg] = read(*thread, value, arguments);
    methods.push_back({frame.code, frame.index, std::move(registers)});
  }
  report(*exit);

  vm::VmCall call(*thread, __builtin_frame_address(0));
  call.frame().kind = vm::FrameKind::deoptimized;
  return vm::resume_interpreting(*thread, methods);
}

}  // namespace jit
