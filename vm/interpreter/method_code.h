/// A method's code once it has been called: the register form, and one Step for each of its instructions.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "classfile/liveness.h"
#include "support/function_ref.h"
#include "vm/classes/class.h"
#include "vm/interpreter/step.h"

namespace vm {

struct BaselineCode;

/// It and its steps lie in low_memory().
class MethodCode {
public:
  /// Translates the method if this is the first time. Throws VerifyError; otherwise not a safepoint.
  static MethodCode& of(Thread& thread, Method& method);

  ~MethodCode();
  static void* operator new(std::size_t size);
  static void operator delete(void* memory, std::size_t size);

  Method& method;
  const classfile::RegisterCode code;
  const std::span<Step> steps;
  const std::uint32_t frame_size;  ///< of an InterpretedFrame with its registers, in bytes

  /// The interpreter and baseline code count these down, at each call and at each jump backwards, and tell
  /// vm/compilation/hotness.h when one is not above zero. Racing threads may lose counts.
  std::atomic<std::int32_t> calls_left;
  std::atomic<std::int32_t> loops_left;
  /// Calls that baseline code has inlined. It counts them only if the method has a branch.
  std::atomic<std::int64_t> inlined_calls = 0;

  /// Owned. Changes under the History's mutex.
  std::atomic<BaselineCode*> baseline = nullptr;

  /// What vm/compilation keeps about this method.
  struct History;
  std::atomic<History*> history = nullptr;

  /// "java.lang.String::indexOf"
  std::string name() const;

  std::uint32_t index_of(const Step* step) const { return static_cast<std::uint32_t>(step - steps.data()); }
  const classfile::Instruction& instruction_of(const Step* step) const { return code.instructions[index_of(step)]; }

  /// Worked out at first use: most methods are never on a stack when the collector looks.
  const classfile::Liveness& liveness();

  /// The class that a handler with a catch type catches. Null if that is not loaded, when nothing can be an instance.
  Class* caught_class(const classfile::Handler& handler) const;
  /// Where an exception raised at `index` is caught. Neither loads a class nor allocates.
  std::optional<std::uint32_t> find_handler(std::uint32_t index, const Class& thrown) const;

  /// Takes classes, given by their words, out of the profiles.
  void forget_classes(support::FunctionRef<bool(std::uint32_t)> is_dead);

private:
  MethodCode(Method& method, classfile::RegisterCode code);

  std::once_flag liveness_once_;
  std::unique_ptr<classfile::Liveness> liveness_;
};

}  // namespace vm
