/// What the VM asks of a compiler. The one in jit/ is a library, loaded when the first method gets hot.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "vm/compilation/assumptions.h"
#include "vm/compilation/code_roots.h"
#include "vm/execution/compiled_code.h"
#include "vm/interpreter/method_code.h"

namespace vm {

/// One attempt to compile a method. It lasts until the code has been discarded and has no frames.
struct Compilation {
  ~Compilation();

  MethodCode& code;
  /// If set, the code is a LoopEntry that starts at this instruction; otherwise it is an Entry.
  std::optional<std::uint32_t> loop;
  /// Whether the quick back end writes the code, and not LLVM. The compiler changes it if that one cannot.
  bool is_quick = false;
  /// The quick code that this is to replace, if any. That may be gone by now, so this is only for comparing.
  const Compilation* predecessor = nullptr;
  /// Whether the code may deoptimise at a branch or a class that the profile has not seen.
  bool may_speculate = true;
  /// Whether it may make a loop's checks before the loop.
  bool may_hoist_checks = true;

  /// The class that retains all that the code uses. It starts as the method's own. So that the code may inline a class
  /// that can die sooner, the compiler makes that one the keeper; the code then begins by checking that it is alive.
  Class* keeper = code.method.holder;
  WeakRoot keeper_root;
  CodeRoots roots;
  Assumptions assumptions;

  // The compiler sets these four.
  std::unique_ptr<CompiledCode> machine_code;
  void* entry = nullptr;  ///< stays null if the method is too large, or the code cache full
  std::size_t node_count = 0;
  std::size_t code_size = 0;

  /// The code is discarded when this reaches zero. Under its History's mutex.
  std::int64_t deoptimizations_left = 1;
  /// These three only steer heuristics, so any ordering will do. See on_sample().
  std::atomic<std::int64_t> samples = 0;
  std::atomic<bool> is_retired = false;
  std::atomic<bool> is_final = false;  ///< LLVM has failed to make its successor
  /// Frames that have handed their work back to the interpreter. They need no roots, but will return into the code.
  std::atomic<std::int64_t> husks = 0;

  /// "java.lang.String::indexOf", with " @ bci" for a loop.
  std::string name() const;
};

class Compiler {
public:
  virtual ~Compiler() = default;

  /// A safepoint. Each compiler thread has a Compiler of its own.
  virtual void compile(Thread& thread, Compilation& compilation) = 0;
};

/// The library's one export.
extern "C" Compiler* minivm_create_compiler();

enum class DeoptReason : std::uint8_t {
  guard,          ///< something that the profile had not seen, or an instruction that was not linked
  exception,      ///< the first exception to reach a handler
  hoisted_check,  ///< a check failed before its loop, where it might never have failed inside
  stress,
  retired,            ///< quick code that is no longer in use has left its loop, so that better code may take over
  fallen_assumption,  ///< see assumptions.h. The code must go at once
};

}  // namespace vm
