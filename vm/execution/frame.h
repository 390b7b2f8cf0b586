/// How a thread's stack is put together. All tiers share the native stack.
///
/// Interpreted and native methods, and every call from Java code into the VM, push a Frame record. Compiled methods
/// push nothing: they keep frame pointers, and whatever they call records its own, from which a walk finds them.
#pragma once

#include <cstdint>

#include "vm/execution/exceptions.h"

namespace vm {

enum class FrameKind : std::uint8_t {
  interpreted,
  native,
  /// Stands for no method: a call into the VM, or an interpreted frame that compiled code has taken over.
  transition,
  /// A transition whose compiled caller has handed its work back to the interpreter, and only waits to return.
  deoptimized,
};

struct Frame {
  Frame* previous;
  /// `__builtin_frame_address(0)` of the function that Java code called: [0] is the caller's, [1] the return address.
  void** frame_pointer;
  Method* method;
  FrameKind kind;
};

/// The scope of a call from Java code into C++ that may reach a safepoint or throw.
class VmCall {
public:
  /// With a method, this is the frame of that native method.
  VmCall(Thread& thread, void* frame_pointer, Method* method = nullptr)
      : thread_(thread),
        handles_(thread),
        frame_{thread.top_frame, static_cast<void**>(frame_pointer), method,
               method ? FrameKind::native : FrameKind::transition} {
    thread.top_frame = &frame_;
  }
  ~VmCall() { thread_.top_frame = frame_.previous; }
  VmCall(const VmCall&) = delete;

  Frame& frame() { return frame_; }

  /// Gives what `body` returns, or zero with an exception pending.
  template <class Body>
  auto run(Body&& body) noexcept -> decltype(body()) {
    try {
      return body();
    } catch (const Thrown&) {
      return decltype(body())();
    }
  }

private:
  Thread& thread_;
  HandleScope handles_;
  Frame frame_;
};

}  // namespace vm
