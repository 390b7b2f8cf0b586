/// What the VM must know about machine code in order to walk its frames.
#pragma once

#include <cstdint>
#include <span>
#include <string>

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
  explicit CompiledCode(const Class& keeper) : keeper_(keeper) {}
  CompiledCode(const CompiledCode&) = delete;
  /// Frees the instructions.
  virtual ~CompiledCode();

  /// Call before the code first runs. Takes over `block`, from code_cache(), in which the instructions lie.
  void place(std::span<std::byte> block, std::span<std::byte> instructions);
  /// For crash reports and perf. Call it after place(), and before the code first runs.
  void set_name(std::string name);
  const std::string& name() const { return name_; }
  std::uintptr_t start() const { return to_word(instructions_.data()); }
  /// The class that a frame of this code must keep alive.
  const Class& keeper() const { return keeper_; }

  /// The method and those inlined at this call, innermost first. Stops, and returns false, when `visit` does.
  virtual bool for_each_activation(const CompiledFrame& frame, support::FunctionRef<bool(Activation)> visit) const = 0;
  /// The frame's live, non-null references, once each. Pointers derived from one follow when `visit` changes it.
  virtual void visit_roots(const CompiledFrame& frame, support::FunctionRef<void(gc::Address&)> visit) const = 0;

private:
  const Class& keeper_;
  std::string name_;
  std::span<std::byte> block_;
  std::span<std::byte> instructions_;
};

/// The code that a call would return into, or null. A return address may equal the code's end.
const CompiledCode* find_code(std::uintptr_t return_address);

}  // namespace vm
