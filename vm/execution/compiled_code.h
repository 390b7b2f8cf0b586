/// What the VM must know about machine code in order to walk its frames.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/function_ref.h"
#include "vm/execution/stack_walk.h"

namespace vm {

/// A compiled frame, stopped in a call.
struct CompiledFrame {
  std::uintptr_t return_address;
  std::uintptr_t frame_pointer;
};

/// The code of one compilation. It keeps a frame pointer, and no reference in a register across a call.
class CompiledCode {
public:
  /// `keeper` is a weak root whose object each frame of the code must keep alive.
  CompiledCode(gc::Slot& keeper, std::vector<gc::Slot*> locked_constants)
      : keeper_(keeper), locked_constants_(std::move(locked_constants)) {}
  CompiledCode(const CompiledCode&) = delete;
  /// Frees the instructions.
  virtual ~CompiledCode();

  /// Call before the code first runs. Takes over `block`, from code_cache(), in which the instructions lie.
  void place(std::span<std::byte> block, std::span<std::byte> instructions);
  /// For crash reports and perf. Call it after place(), and before the code first runs.
  void set_name(std::string name);
  const std::string& name() const { return name_; }
  std::uintptr_t start() const { return to_word(instructions_.data()); }
  gc::Slot& keeper() const { return keeper_; }
  /// The roots of the objects that the code locks without having them in its frame.
  std::span<gc::Slot* const> locked_constants() const { return locked_constants_; }

  /// The method and those inlined at this call, innermost first. Stops, and returns false, when `visit` does.
  virtual bool for_each_activation(const CompiledFrame& frame, support::FunctionRef<bool(Activation)> visit) const = 0;
  /// The frame's live, non-null references, once each. Pointers derived from one follow when `visit` changes it.
  virtual void visit_roots(const CompiledFrame& frame, support::FunctionRef<void(gc::Address&)> visit) const = 0;

  /// Null unless the code tests Thread::has_faulted after each access outside the heap, so that one may be skipped.
  std::size_t (*measure_instruction)(const std::uint8_t* instruction) = nullptr;

private:
  gc::Slot& keeper_;
  const std::vector<gc::Slot*> locked_constants_;
  std::string name_;
  std::span<std::byte> block_;
  std::span<std::byte> instructions_;
};

/// The code that a call would return into, or null. A return address may equal the code's end.
const CompiledCode* find_code(std::uintptr_t return_address);

}  // namespace vm
