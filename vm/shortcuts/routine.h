/// How a shortcut is written: once, for short and long inputs alike.
///
///   Outcome clear(Call call, Handle array, std::int32_t count) {
///     const auto bytes = call.part<char>(array, 0, count);
///     if (!bytes) return kDeclined;
///     call.in_pieces(count, 1, [&](std::size_t done, std::size_t size) { std::memset(bytes + done, 0, size); });
///     return 0;
///   }
///
/// `routine<clear>` runs this first as a leaf, which has no frame and is refused long parts. If that declines, it runs
/// it again with real handles, and polls between the pieces. If that declines too, the library's code runs and throws.
#pragma once

#include <algorithm>
#include <optional>

#include "vm/classes/class.h"
#include "vm/execution/native_entry.h"
#include "vm/execution/raw_memory.h"
#include "vm/interpreter/first_call.h"
#include "vm/shortcuts/table.h"
#include "vm/shortcuts/vectors_x86.h"

namespace vm::shortcuts {

/// The method's result, or kDeclined.
using Outcome = std::int64_t;

/// Between two polls: from some microseconds' work to a hundred.
inline constexpr std::size_t kPieceBytes = 128 << 10;

/// Elements in an array, or outside the heap. It outlasts a poll; the pointers that it gives do not.
template <class T>
class Part {
public:
  Part() = default;
  Part(Handle base, std::size_t offset) : base_(base), offset_(offset) {}

  explicit operator bool() const { return offset_ != 0; }
  T* data() const { return from_word<T*>(to_word(*base_) + offset_); }
  T* operator+(std::size_t index) const { return data() + index; }

private:
  Handle base_;
  std::size_t offset_ = 0;
};

MINIVM_BEGIN_AVX2

struct Call {
  Thread& thread;
  bool may_poll;

  /// Views any primitive array as elements of type T. False unless they are all there, and this call may take so many.
  template <class T>
  Part<T> part(Handle array, std::int64_t start, std::int64_t count) const {
    if (!array || start < 0 || count < 0 || !may_take(count * sizeof(T))) return {};
    const Class& klass = array->klass();
    if ((start + count) * sizeof(T) > std::size_t(array.array()->length) << klass.element_shift) return {};
    return {array, klass.fixed_size + start * sizeof(T)};
  }

  bool may_take(std::size_t bytes) const { return may_poll || bytes <= kPieceBytes; }

  void poll() const {
    if (may_poll) thread.poll();
  }

  /// Has `work(done, size)` go through `count` units of so many bytes. If it gives a number, that is how far it got,
  /// and less than `size` ends the whole. Gives how far the whole got.
  template <class Work>
  [[gnu::always_inline]] std::size_t in_pieces(std::size_t count, std::size_t unit_bytes, Work work) const {
    for (std::size_t done = 0;; poll()) {
      const std::size_t size = may_poll ? std::min(count - done, kPieceBytes / unit_bytes) : count;
      if constexpr (std::is_void_v<decltype(work(done, size))>) {
        work(done, size);
      } else if (const std::size_t reached = work(done, size); reached < size) {
        return done + reached;
      }
      if ((done += size) == count) return count;
    }
  }

  /// The same outside the heap, where a mapped file may have shrunk. It may throw, so a leaf must decline instead.
  template <class Work>
  std::size_t in_raw_pieces(std::size_t count, Work work) const {
    return in_pieces(count, 1, [&](std::size_t done, std::size_t size) {
      access_raw_memory(thread, [&] { size = work(done, size); });
      return size;
    });
  }
};

MINIVM_END_AVX2

template <auto Function>
struct Routine;

template <class... Parameters, Outcome (*Function)(Call, Parameters...)>
struct Routine<Function> {
  template <class T>
  using Raw = std::conditional_t<std::is_same_v<T, Handle>, Object*, T>;

  /// Nothing moves during a leaf, so any variable can serve as a handle.
  static Handle borrow(Object*& object) { return Handle(&object); }
  static auto borrow(auto value) { return value; }

  [[gnu::target(MINIVM_AVX2), gnu::flatten]] static Outcome leaf(Thread& thread, Raw<Parameters>... arguments) {
    return Function({thread, false}, borrow(arguments)...);
  }
  static Outcome polling(Thread& thread, Parameters... arguments) { return Function({thread, true}, arguments...); }

  static Word entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
    const Word result = IncomingArguments(*thread, a0, a1, a2, a3).apply(leaf);
    if (result != to_word(kDeclined)) return result;
    [[clang::musttail]] return framed_entry(thread, a0, a1, a2, a3, method);
  }

  [[gnu::noinline]] static Word framed_entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
    const Word result = VmCall(*thread, __builtin_frame_address(0)).run([&] {
      return IncomingArguments(*thread, a0, a1, a2, a3).apply(polling);
    });
    if (result != to_word(kDeclined)) return result;
    [[clang::musttail]] return run_library_code(thread, a0, a1, a2, a3, method);
  }
};

template <auto Function>
void* untyped() {
  return reinterpret_cast<void*>(Function);
}

template <auto Function>
inline constexpr Shortcut::Code routine{Routine<Function>::entry, untyped<Routine<Function>::leaf>, true};

/// For a function as leaf_entry takes it, which is always quick and never declines.
template <auto Function>
inline constexpr Shortcut::Code leaf{leaf_entry<Function>, untyped<Function>};

}  // namespace vm::shortcuts
