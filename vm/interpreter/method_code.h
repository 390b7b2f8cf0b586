/// A method's code once it has been called: the register form, and one Step for each of its instructions.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "classfile/held_locals.h"
#include "classfile/liveness.h"
#include "support/function_ref.h"
#include "vm/classes/class.h"
#include "vm/interpreter/step.h"

namespace vm {

struct BaselineCode;

enum class Tier : std::uint8_t { interpreter, baseline, optimizer };

/// It and its steps lie in low_memory().
class MethodCode {
public:
  /// Translates the method if this is the first time. Throws VerifyError or OutOfMemoryError; otherwise not a
  /// safepoint.
  static MethodCode& of(Thread& thread, Method& method);

  ~MethodCode();
  static void* operator new(std::size_t size);
  static void operator delete(void* memory, std::size_t size);

  Method& method;
  const classfile::RegisterCode code;
  const std::span<Step> steps;
  const std::uint32_t frame_size;  ///< of an InterpretedFrame with its registers, in bytes
  /// The best that may run it. Only a method that the optimiser may is ever inlined. One with unbalanced locks stays in
  /// the interpreter: see lock_list.h.
  const Tier top_tier;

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
  const classfile::HeldLocals& held_locals();

  /// The class that a handler with a catch type catches. Null if that is not loaded, when nothing can be an instance.
  Class* caught_class(const classfile::Handler& handler) const;
  /// Whether that class is loaded, but one that the method may not access.
  bool is_forbidden(const classfile::Handler& handler) const;
  /// The first handler that catches an exception raised at `index`, or is forbidden. Neither loads a class nor
  /// allocates. With `failed`, the exception is the error that such a handler raised, and so counts as raised in its
  /// code.
  const classfile::Handler* find_handler(std::uint32_t index, const Class& thrown,
                                         const classfile::Handler* failed = nullptr) const;

  /// Takes classes, given by their words, out of the profiles.
  void forget_classes(support::FunctionRef<bool(std::uint32_t)> is_dead);

private:
  MethodCode(Method& method, classfile::RegisterCode code);

  Tier find_top_tier() const;

  std::once_flag liveness_once_;
  std::once_flag held_locals_once_;
  std::unique_ptr<classfile::HeldLocals> held_locals_;
  std::unique_ptr<classfile::Liveness> liveness_;
};

}  // namespace vm
