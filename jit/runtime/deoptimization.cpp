#include "jit/runtime/deoptimization.h"

#include <fmt/core.h>

#include <cstdarg>

#include "jit/runtime/machine_code.h"
#include "vm/compilation/compiler_thread.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/history.h"
#include "vm/execution/calls.h"
#include "vm/interpreter/interpreter.h"
#include "vm/objects/allocation.h"
#include "vm/objects/values.h"
#include "vm/threads/monitors.h"

namespace jit {
namespace {

/// The values of one exit. They stay valid across safepoints, until the HandleScope ends.
class ExitValues {
public:
  ExitValues(vm::Thread& thread, const DeoptExit& exit, std::span<const vm::Word> words) : thread_(thread) {
    for (const bool is_reference : exit.argument_is_reference) {
      const vm::Word word = words[arguments_.size()];
      arguments_.push_back(is_reference ? vm::Argument(vm::Handle(thread, vm::from_word<vm::Object*>(word))) : word);
    }
    if (exit.objects.empty()) return;
    thread.handles.push(vm::load(thread, exit.compilation->roots.array()));  // a husk does not keep them
    materialize(exit.objects);
  }

  vm::Word operator[](const DeoptExit::Value& value) const {
    using enum DeoptExit::Value::Source;
    if (value.source == root) return vm::to_word(vm::load(thread_, *vm::from_word<gc::Slot*>(value.bits)));
    if (value.source == object) return vm::to_word(*objects_[value.bits]);
    return value.source == argument ? arguments_[value.bits].word() : value.bits;
  }

private:
  vm::Handle find_or_allocate(const DeoptExit::Object& wanted) {
    if (auto* existing = vm::from_word<vm::Object*>((*this)[wanted.existing])) return {thread_, existing};
    return wanted.klass->is_array() ? vm::new_array(thread_, *wanted.klass, wanted.length)
                                    : vm::new_instance(thread_, *wanted.klass);
  }

  void materialize(const std::vector<DeoptExit::Object>& wanted) {
    try {
      for (const DeoptExit::Object& each : wanted) objects_.push_back(find_or_allocate(each));
      for (std::size_t index = 0; index < wanted.size(); ++index) {
        if ((*this)[wanted[index].existing] != 0) continue;
        for (const DeoptExit::Value& field : wanted[index].fields)
          vm::write_value(thread_, *objects_[index], field.place, field.type, (*this)[field]);
      }
    } catch (const vm::Thrown&) {
      // The frames unwind with the OutOfMemoryError. Escape analysis has made sure that they will at most unlock these
      // objects, and for that any will do.
      objects_.assign(wanted.size(), vm::Handle(thread_, thread_.pending_exception));
    }
    const vm::Pinned pinned(thread_);
    for (std::size_t index = 0; index < wanted.size(); ++index)
      for (auto count = vm::from_word<std::int32_t>((*this)[wanted[index].lock_count]); count > 0; --count)
        vm::monitor_enter(thread_, objects_[index]);
  }

  vm::Thread& thread_;
  std::vector<vm::Argument> arguments_;
  std::vector<vm::Handle> objects_;
};

std::vector<vm::SuspendedMethod> read_frames(vm::Thread& thread, const DeoptExit& exit,
                                             std::span<const vm::Word> words) {
  const vm::HandleScope scope(thread);
  const ExitValues values(thread, exit, words);
  std::vector<vm::SuspendedMethod> methods;
  for (const DeoptExit::Frame& frame : exit.frames) {
    std::vector<vm::Word> registers(frame.code->code.register_count);
    for (const DeoptExit::Value& value : frame.values) registers[value.place] = values[value];
    methods.push_back({frame.code, frame.index, std::move(registers)});
  }
  return methods;
}

void report(vm::Thread& thread, const DeoptExit& exit) {
  if (!vm::on_deoptimization(thread, *exit.compilation, exit.reason) || !*vm::print_compilation) return;
  const DeoptExit::Frame& frame = exit.frames.back();
  vm::print_event(exit.compilation->name(),
                  fmt::format("discarded at or after bytecode {} of {}", frame.code->code.instructions[frame.index].bci,
                              frame.code->method.name));
}

/// `frame` is that of the function which compiled code has called.
vm::Word finish_in_interpreter(vm::Thread& thread, void* frame, const DeoptExit& exit,
                               std::span<const vm::Word> arguments) {
  vm::VmCall call(thread, frame);
  call.frame().kind = vm::FrameKind::deoptimized;
  ++exit.compilation->husks;
  thread.has_faulted = false;  // the interpreter makes the access again
  const std::vector<vm::SuspendedMethod> methods = read_frames(thread, exit, arguments);
  report(thread, exit);
  const vm::Word result = vm::resume_interpreting(thread, methods);
  --exit.compilation->husks;
  return result;
}

}  // namespace

vm::Word deoptimize(vm::Thread* thread, const DeoptExit* exit, ...) {
  std::vector<vm::Word> arguments(exit->argument_is_reference.size());
  va_list list;
  va_start(list, exit);
  for (vm::Word& argument : arguments) argument = va_arg(list, vm::Word);
  va_end(list);
  return finish_in_interpreter(*thread, __builtin_frame_address(0), *exit, arguments);
}

vm::Word deoptimize_in_place(vm::Thread* thread, const MachineCode* code, std::uint32_t number,
                             const vm::Word* registers) {
  const auto [exit, places] = code->placed_exit(number);
  const vm::Word compiled_frame = *static_cast<vm::Word*>(__builtin_frame_address(0));
  std::vector<vm::Word> arguments;
  for (const std::int32_t place : places)
    arguments.push_back(place >= 0 ? registers[place] : *vm::from_word<vm::Word*>(compiled_frame + place));
  return finish_in_interpreter(*thread, __builtin_frame_address(0), exit, arguments);
}

}  // namespace jit
