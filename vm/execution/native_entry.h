/// Turns a plain C++ function into the Entry of a native method.
///
/// The function takes the Thread, then the receiver if there is one, then the Java parameters:
///
///   std::int32_t length_of(Thread&, Handle array);   // native_entry<length_of>
///   Object* current_thread(Thread&);                 // leaf_entry<current_thread>
#pragma once

#include <array>
#include <tuple>
#include <utility>

#include "vm/execution/frame.h"

namespace vm {

/// An entry's arguments, wherever they travelled. Read them all before the first safepoint or call.
class IncomingArguments {
public:
  IncomingArguments(Thread& thread, Word a0, Word a1, Word a2, Word a3) : thread_(thread), first_{a0, a1, a2, a3} {}

  Word operator[](std::size_t index) const {
    return index < kRegisterArguments ? first_[index] : thread_.extra_arguments[index - kRegisterArguments];
  }

  template <class T>
  T get(std::size_t index) const {
    if constexpr (std::is_same_v<T, Handle>) {
      return Handle(thread_, from_word<Object*>((*this)[index]));
    } else {
      return from_word<T>((*this)[index]);
    }
  }

  template <class Result, class... Parameters>
  [[gnu::always_inline]] Word apply(Result (*function)(Thread&, Parameters...)) const {
    const auto call = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      return function(thread_, get<Parameters>(Index)...);
    };
    if constexpr (std::is_void_v<Result>) {
      call(std::index_sequence_for<Parameters...>());
      return 0;
    } else if constexpr (std::is_same_v<Result, Handle>) {
      return to_word(*call(std::index_sequence_for<Parameters...>()));
    } else {
      return to_word(call(std::index_sequence_for<Parameters...>()));
    }
  }

private:
  Thread& thread_;
  std::array<Word, kRegisterArguments> first_;
};

/// For a function that takes references as Handles. It may throw and reach safepoints, and shows in stack traces.
template <auto Function>
Word native_entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  return VmCall(*thread, __builtin_frame_address(0), method).run([&] {
    return IncomingArguments(*thread, a0, a1, a2, a3).apply(Function);
  });
}

/// For a function that takes references as Object*, and neither throws nor reaches a safepoint. It has no frame.
template <auto Function>
Word leaf_entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* /*method*/) noexcept {
  return IncomingArguments(*thread, a0, a1, a2, a3).apply(Function);
}

}  // namespace vm
