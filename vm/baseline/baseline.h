/// The baseline tier: the interpreter's fast paths, written out as machine code for one method.
///
/// The code keeps an ordinary InterpretedFrame and updates the same profiles, so nothing that walks a stack can tell
/// the two apart. It has no slow paths. For anything unusual it *exits*: it calls the handler of its current step, and
/// the interpreter goes on until the method returns or jumps back, where the code takes over again.
///
/// Threads: any. Nothing here is a safepoint, except by running Java code.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "vm/interpreter/method_code.h"

namespace vm {

/// It covers the steps that were linked at the time, and is replaced when it exits too often at later ones.
/// Immutable once it is in MethodCode::baseline, but for `stale_exits`.
struct BaselineCode {
  ~BaselineCode();

  std::span<std::byte> block;  ///< from code_cache()
  Entry entry = nullptr;
  /// Copies the registers of an interpreted frame into one of its own, and finishes the method from `address`.
  Word (*take_over)(Thread* thread, const Word* registers, const std::byte* address) = nullptr;

  struct LoopHead {
    std::uint32_t index;
    std::uint32_t offset;
  };
  std::vector<LoopHead> loop_heads;  ///< all that the method has, in order
  const std::byte* address_of_loop(std::uint32_t index) const;

  std::uint32_t step_count = 0;  ///< of those that it covers
  std::atomic<std::uint32_t> stale_exits = 0;
  std::unique_ptr<BaselineCode> replaced;  ///< which may still have frames
};

/// Gives the method baseline code, unless it has some or is too large.
void compile_baseline(Thread& thread, MethodCode& code);

/// Where calls go while the method has no optimised code.
Entry unoptimized_entry(const MethodCode& code);

/// The handler to which the code exits at a step that was not linked when it was compiled.
Word run_uncovered_step(Thread* thread, Step* step, Word* r);

}  // namespace vm
