/// What LLVM would spend on a graph. Nothing can interrupt it, so it is given only what it will finish soon.
#pragma once

#include "jit/ssa/graph.h"

namespace jit::quick {

inline constexpr std::size_t kMostNodesForLlvm = 3000;

/// Whether it should take under about a second.
bool is_affordable_for_llvm(Graph& graph);

}  // namespace jit::quick
