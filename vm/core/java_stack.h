#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "vm/core/entry.h"
#include "vm/core/handle_stack.h"

namespace vm {

class Fiber;
struct Frame;
struct PendingDefinition;

/// Stack below JavaStack::stack_limit, for the VM and for native code: the JDK's keeps buffers of 64 KiB there.
inline constexpr std::size_t kStackReserve = std::size_t{160} << 10;

/// One stack of Java frames, an OS thread's own or a fiber's, and what stays with it when a fiber moves.
///
/// Threads: the one that is on it, or one that holds that stopped. Compiled code reads it at fixed offsets.
struct JavaStack {
  std::atomic<std::uint32_t> requests = 0;  ///< not zero: poll soon. Any thread may raise it: see safepoints.h
  std::uint32_t lock_token = 0;             ///< the lock word of an object that it has locked once
  std::uintptr_t stack_limit = 0;           ///< a Java frame below this address is a StackOverflowError
  Frame* top_frame = nullptr;
  bool has_faulted = false;  ///< compiled code has just skipped an access to a mapped file that has shrunk

  bool is_virtual = false;   ///< whether it is a virtual thread's
  std::uint32_t pins = 0;    ///< see Pinned
  Fiber* fiber = nullptr;    ///< whose it is, unless it is an OS thread's
  Thread* parent = nullptr;  ///< of a mounted fiber: the stack that waits for it to yield

  Object** awaited = nullptr;     ///< the handle of a monitor that it is waiting to enter, or waiting on
  Object** lock_list = nullptr;   ///< the handle of the innermost frame's that has one: see lock_list.h
  bool has_native_locks = false;  ///< whether JNI has locked anything for it, which it may never release

  /// The frame, if any, that returns to a Watermark instead of its caller; and where it would have returned.
  void** diverted_frame = nullptr;
  void* diverted_return = nullptr;

  const PendingDefinition* defining = nullptr;  ///< the classes that wait for it to load their supertypes
  const void* jni_functions = nullptr;          ///< a JNIEnv* is the address of this field
  HandleStack handles;

  /// Last, because few calls touch much of it.
  std::array<Word, kMaxArguments - kRegisterArguments> extra_arguments;
};

}  // namespace vm
