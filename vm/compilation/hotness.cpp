#include "vm/compilation/hotness.h"

namespace vm {

void enable_compilation() {}

void on_hot_method(Thread& /*thread*/, MethodCode& code) { code.calls_left = INT32_MAX; }

LoopEntry on_hot_loop(Thread& /*thread*/, MethodCode& code, std::uint32_t /*index*/) {
  code.loops_left = INT32_MAX;
  return nullptr;
}

}  // namespace vm
