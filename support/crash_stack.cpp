#include "support/crash_stack.h"

#include <csignal>
#include <memory>

namespace support {
namespace {

class SpareStack {
public:
  SpareStack() {
    const stack_t stack{.ss_sp = memory_.get(), .ss_size = kSize};
    if (memory_) sigaltstack(&stack, &previous_);
  }
  ~SpareStack() {
    if (memory_) sigaltstack(&previous_, nullptr);
  }

private:
  static constexpr std::size_t kSize = 96 << 10;  ///< never touched unless there is a crash

  std::unique_ptr<std::byte[]> memory_{new (std::nothrow) std::byte[kSize]};
  stack_t previous_{};
};

}  // namespace

void reserve_stack_for_crash_report() { thread_local const SpareStack stack; }

}  // namespace support
