/// Where running code asks whether better code should take over. The interpreter's two questions are safepoints.
#pragma once

#include "vm/interpreter/method_code.h"

namespace vm {

struct Compilation;

/// Until the launcher calls this, after the boot, nothing is optimised.
void enable_compilation();

/// How many a method gets before the first question.
std::int32_t first_calls();
std::int32_t first_iterations();

/// MethodCode::calls_left has run out: sets it again, and perhaps has the method compiled.
void on_hot_method(Thread& thread, MethodCode& code);

/// Finishes a method from the head of a loop. Reads the live registers before its first safepoint.
using LoopEntry = Word (*)(Thread* thread, const Word* registers);

/// MethodCode::loops_left has run out at a jump back to `index`: sets it again, and gives the code for that loop if
/// there is any yet.
LoopEntry on_hot_loop(Thread& thread, MethodCode& code, std::uint32_t index);

/// Quick code takes an estimate of its work from JavaMutator::work_left, and calls this when that runs out. So its
/// samples say where the time goes, and threads share no counter. Says whether the code is out of use. No safepoint.
bool on_sample(Thread& thread, Compilation& compilation);

}  // namespace vm
