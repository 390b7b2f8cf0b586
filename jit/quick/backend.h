/// From a finished graph straight to machine code, in one pass and in a small part of LLVM's time.
///
/// It does nothing for loops beyond keeping their values in registers. So its code tallies its work, and LLVM compiles
/// the busiest again.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "jit/runtime/machine_code.h"
#include "jit/ssa/graph.h"

namespace jit::quick {

class Backend {
public:
  /// Whether this processor has the instructions that it uses: those of x86-64-v3.
  static bool is_supported();

  /// Gives the instructions, and completes and places `code`; or nothing if there is no room for them. Spoils the
  /// graph. Touches no object, so the thread may be stopped.
  std::span<std::byte> generate(Graph& graph, vm::Compilation& compilation, MachineCode& code);

private:
  static constexpr std::size_t kBufferSize = std::size_t{16} << 20;
  std::unique_ptr<std::uint8_t[]> buffer_ = std::make_unique_for_overwrite<std::uint8_t[]>(kBufferSize);
};

}  // namespace jit::quick
