/// Calling Java methods from C++. A Java exception arrives as a `Thrown`.
#pragma once

#include <array>
#include <span>
#include <type_traits>

#include "vm/objects/library.h"

namespace vm {

/// A primitive value, or a reference that stays valid across safepoints.
class Argument {
public:
  Argument() = default;
  Argument(Handle reference) : reference_(reference) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Argument(T value) : primitive_(to_word(value)) {}

  Word word() const { return reference_.slot() ? to_word(*reference_) : primitive_; }

private:
  Handle reference_;
  Word primitive_ = 0;
};

/// Puts arguments where an Entry expects them. No safepoint may come between the first add() and call().
class OutgoingArguments {
public:
  explicit OutgoingArguments(Thread& thread) : thread_(thread) {}

  void add(Word word) {
    (count_ < kRegisterArguments ? first_[count_] : thread_.extra_arguments[count_ - kRegisterArguments]) = word;
    ++count_;
  }
  /// Leaves an exception pending.
  Word call(Method& method) {
    return method.entry.load()(&thread_, first_[0], first_[1], first_[2], first_[3], &method);
  }

private:
  Thread& thread_;
  std::array<Word, kRegisterArguments> first_{};
  std::size_t count_ = 0;
};

/// Runs exactly this method: no selection, and no initialisation of its class. The receiver comes first.
Word invoke(Thread& thread, Method& method, std::span<const Argument> arguments);

/// The same, with a Result that is void, Handle or a primitive's C++ type.
template <class Result = void, class... Args>
Result call(Thread& thread, Method& method, Args... args) {
  const std::array<Argument, sizeof...(Args)> arguments{Argument(args)...};
  [[maybe_unused]] const Word result = invoke(thread, method, arguments);
  if constexpr (std::is_same_v<Result, Handle>) {
    return Handle(thread, from_word<Object*>(result));
  } else if constexpr (!std::is_void_v<Result>) {
    return from_word<Result>(result);
  }
}

template <class Result = void, class... Args>
Result call(Thread& thread, LibraryMethod& method, Args... args) {
  return call<Result>(thread, method.get(thread), args...);
}

/// What a virtual call of `method` on `receiver` runs. Throws NullPointerException for null.
Method& select_for(Thread& thread, Handle receiver, Method& method);

template <class Result = void, class... Args>
Result call_virtual(Thread& thread, LibraryMethod& method, Handle receiver, Args... args) {
  return call<Result>(thread, select_for(thread, receiver, method.get(thread)), receiver, args...);
}

/// An instance of the constructor's class, not yet constructed.
Handle instance_for(Thread& thread, Method& constructor);

/// `new`, with this constructor.
template <class... Args>
Handle construct(Thread& thread, LibraryMethod& constructor, Args... args) {
  const Handle object = instance_for(thread, constructor.get(thread));
  call(thread, constructor, object, args...);
  return object;
}

}  // namespace vm
