/// Writes one method's baseline code, a template for each instruction.
///
///   rbp →  [ the thread ][ registers ][ InterpretedFrame ][ scratch ]  ← rsp
///
/// Between instructions rdi is the thread, and every value is in memory. A template either does all of its instruction
/// or jumps to exit() having changed nothing but profiles.
///
/// A small method that calls nothing, or only others like it, is written in place of its call, with its registers in
/// the scratch area. It has no frame, so its exit() makes the real call instead, which starts the method again. Hence
/// it is inlined only if no exit follows a write to the heap.
#pragma once

#include <optional>

#include "support/fatal.h"
#include "vm/baseline/assembler_x86.h"
#include "vm/baseline/baseline.h"
#include "vm/interpreter/handlers.h"

// The code reads fields of classes that are not standard-layout.
#pragma clang diagnostic ignored "-Winvalid-offsetof"

namespace vm::baseline {

using classfile::Instruction;
using classfile::Op;
using classfile::Register;
using classfile::Type;
using Xbyak::RegExp;

class Templates : private Assembler {
public:
  Templates(Thread& thread, MethodCode& code, std::span<std::uint8_t> buffer);
  std::unique_ptr<BaselineCode> compile();

private:
  using Type = classfile::Type;  // and not Xbyak's

  /// A word of the frame, as its distance from rbp.
  enum class Place : std::int32_t { none = 0 };
  static constexpr std::int32_t kWordSize = sizeof(Word);
  static constexpr std::int32_t kScratchWords = 8;

  /// What the paths that reach some point have in common. Only inlining needs the last two.
  struct Flow {
    bool is_reachable = false;
    bool has_written = false;
    float frequency = 0;  ///< for each run of the outermost inlined call

    void join(const Flow& other) {
      *this = {is_reachable || other.is_reachable, has_written || other.has_written, frequency + other.frequency};
    }
  };
  struct Target {
    Label label = Label::none;
    Flow flow;
  };

  /// The method itself, or one inlined call.
  struct Scope {
    MethodCode& code;
    Scope* caller = nullptr;
    std::vector<Place> places;    ///< of each register
    std::vector<Place> non_null;  ///< at every instruction
    std::vector<Target> targets = std::vector<Target>(code.steps.size());
    Target returns;
    std::uint32_t index = 0;
  };

  /// The outermost inlined call, with all that it inlines.
  struct Attempt {
    Label real_call;
    std::int32_t scratch_used = 0;
    std::uint32_t step_count = 0;
    bool has_failed = false;
  };

  // frames_x86.cpp
  void write_entry();
  void write_take_over();
  void write_exits();
  void open_frame();
  void link_frame();
  void unlink_frame();
  void write_return();
  RegExp frame_field(std::size_t offset) const { return rsp + kScratchWords * sizeof(Word) + offset; }
  /// Loses every machine register but rdi. The function is not a safepoint.
  template <class Function>
  void call_helper(Function* function) {
    mov(rax, reinterpret_cast<std::size_t>(function));
    call(rax);
    restore_thread();
  }
  void restore_thread() { mov(rdi, ptr[rbp - kWordSize]); }

  // templates.cpp
  void write_body();
  void write_instruction();
  const Instruction& instruction() const { return scope_->code.code.instructions[scope_->index]; }
  Step& step() const { return scope_->code.steps[scope_->index]; }
  Label exit();
  Label exit_through(Label common, const Step& step);
  void always_exit();
  RegExp at(Place place) const;
  RegExp at(Register reg) const { return at(scope_->places[reg]); }
  /// Steps, methods' counters and classes all lie below 2 GiB.
  static RegExp absolute(const void* address) { return RegExp(to_word(address)); }
  /// May use the previous result, so a template fetches before it changes rax in any other way.
  void fetch(const Xbyak::Reg64& into, Register reg);
  void fetch_non_null(const Xbyak::Reg64& into, Register reg);
  void set_result(bool is_non_null = false);
  bool is_non_null(Register reg) const;

  // arithmetic_x86.cpp
  void arithmetic();
  void integer_arithmetic();
  void float_arithmetic();
  void convert();
  void set_sign_as_result();

  // control_x86.cpp
  Label edge_to(std::uint32_t target, float probability = 1);
  void jump_to(std::uint32_t target, float probability = 1);
  void jump_back(std::uint32_t head);
  void branch();
  void switch_on();
  void return_value();

  // memory_x86.cpp
  void read(Type type, const RegExp& address);
  void write(Type type, const RegExp& address);
  void read_root(gc::Slot& root);
  void access_field();
  RegExp element_address();
  void array_load();
  void array_store();
  void check_element_class();
  void allocate();
  void use_monitor();

  // types_x86.cpp
  std::array<Class*, 2> seen_classes() const;
  void profile_class();
  void vote_on_class();
  void profile_null(const Step& step, Label unseen);
  void find_itable(const Class& interface);
  void test_subtype(const Class& super);
  void test_type();

  // calls_x86.cpp
  void invoke();
  Method* target_for(Class& receiver) const;
  void select_target();
  void real_call();
  bool try_inline(Method& target, support::FunctionRef<void()> guard);
  bool inline_body(MethodCode& callee);
  bool place_registers(Scope& callee);

  Thread& thread_;
  Scope root_;
  Scope* scope_ = &root_;
  std::optional<Attempt> attempt_;
  const std::int32_t frame_size_;
  /// Without calls nobody sees the frame until an exit, and there is no need to poll or to check the stack.
  const bool makes_calls_;

  Flow flow_{.is_reachable = true, .frequency = 1};
  std::vector<Place> non_null_;
  Place in_rax_ = Place::none;
  Place result_ = Place::none;  ///< what is in rax after this instruction
  Label exit_ = Label::none;    ///< this instruction's, once it needs one
  std::uint32_t step_count_ = 0;

  // Each takes a step in esi, except that the last finds it in the frame.
  const Label run_step_ = new_label();
  const Label run_uncovered_ = new_label();
  const Label attend_ = new_label();
  const Label unwind_ = new_label();
};

/// Whether any instruction of the code writes the register.
bool is_written(const MethodCode& code, Register reg);

}  // namespace vm::baseline
