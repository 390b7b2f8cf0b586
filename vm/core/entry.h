/// The one calling convention that interpreted, compiled and native methods share.
///
/// It is the platform's C convention, so no tier needs an adapter to call another:
/// - Each Java value, the receiver first, is one Word. The first four travel as parameters, and the rest in
///   Thread::extra_arguments, from where the callee takes them before its first safepoint.
/// - A float or double travels as its bits. The upper half of an int or float is unspecified.
/// - The callee owns its arguments: the caller does not report them to the collector.
/// - A callee that throws leaves the exception in Thread::pending_exception, and its result is unspecified.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace vm {

class Thread;
struct Method;

using Word = std::uint64_t;
using Entry = Word (*)(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method);

inline constexpr unsigned kRegisterArguments = 4;
inline constexpr unsigned kMaxArguments = 256;  // JVMS 4.3.3 allows 255; a call site may add an appendix

/// T is a pointer, or the C++ type of a Java primitive: bool, int8_t, char16_t, int16_t, int32_t, int64_t, float,
/// double.
template <class T>
Word to_word(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<Word>(value);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<Word>(value);
  } else {
    return static_cast<Word>(value);
  }
}

template <class T>
T from_word(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);
  } else if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else if constexpr (std::is_same_v<T, bool>) {
    return (word & 1) != 0;
  } else {
    return static_cast<T>(word);
  }
}

}  // namespace vm
