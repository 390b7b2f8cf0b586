#include "vm/baseline/baseline.h"

#include <algorithm>
#include <mutex>

#include "vm/baseline/templates.h"
#include "vm/compilation/compiler_thread.h"
#include "vm/compilation/flags.h"
#include "vm/compilation/history.h"
#include "vm/execution/code_cache.h"

namespace vm {
namespace {

/// BaselineCode::take_over makes its frame without checking the stack, so that must be small beside kStackReserve.
constexpr std::size_t kMaxFrameSize = 8192;

/// Guards the buffer, and lets one thread at a time replace a method's code.
std::mutex compilation_mutex;
std::array<std::uint8_t, std::size_t{4} << 20> buffer;

/// Does nothing unless `current` is still the method's code.
void replace_code(Thread& thread, MethodCode& code, BaselineCode* current) {
  const std::lock_guard lock(compilation_mutex);
  if (code.baseline != current) return;
  std::unique_ptr<BaselineCode> fresh;
  try {
    fresh = baseline::Templates(thread, code, buffer).compile();
  } catch (const Xbyak::Error& error) {
    support::check(error == Xbyak::ERR_CODE_IS_TOO_BIG, error.what());
    MethodCode::History::of(code).is_too_large_for_baseline = true;
    return;
  } catch (const std::bad_alloc&) {
    MethodCode::History::of(code).is_too_large_for_baseline = true;  // for what is left of the code cache
    return;
  }
  fresh->replaced.reset(current);
  name_for_perf(fresh->block, [&] { return code.name() + " (baseline)"; });
  if (*print_compilation) print_event(code.name(), fmt::format("baseline, {} bytes", fresh->block.size()));

  const std::lock_guard history_lock(MethodCode::History::of(code).mutex);
  const Entry previous = unoptimized_entry(code);
  code.baseline = fresh.release();
  if (code.method.entry == previous) code.method.entry = unoptimized_entry(code);
}

}  // namespace

BaselineCode::~BaselineCode() {
  if (!block.empty()) code_cache().give_back(block);
}

const std::byte* BaselineCode::address_of_loop(std::uint32_t index) const {
  return &block[std::ranges::lower_bound(loop_heads, index, {}, &LoopHead::index)->offset];
}

void compile_baseline(Thread& thread, MethodCode& code) {
  if (!code.baseline && code.top_tier != Tier::interpreter && code.frame_size <= kMaxFrameSize &&
      !MethodCode::History::of(code).is_too_large_for_baseline)
    replace_code(thread, code, nullptr);
}

Entry unoptimized_entry(const MethodCode& code) {
  const BaselineCode* current = code.baseline;
  return current ? current->entry : interpret;
}

Word run_uncovered_step(Thread* thread, Step* step, Word* r) {
  MethodCode& code = *InterpretedFrame::of(r).code;
  BaselineCode* current = code.baseline;
  // Compiling again pays once the exits have cost about as much.
  const std::int64_t patience = *baseline_threshold * (current->step_count + 16) / 64 + 1;
  if (is_ready(*step) && add_loosely(current->stale_exits, 1U) == patience) replace_code(*thread, code, current);
  CONTINUE_AT(step);
}

}  // namespace vm
