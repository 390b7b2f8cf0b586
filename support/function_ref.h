#pragma once

#include <type_traits>
#include <utility>

namespace support {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for parameters only: it must not outlive the expression that made it.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
public:
  template <class F>
    requires(!std::is_same_v<std::remove_cvref_t<F>, FunctionRef> && std::is_invocable_r_v<Result, F&, Args...>)
  FunctionRef(F&& callable)
      : callable_(const_cast<void*>(static_cast<const void*>(&callable))), call_([](void* f, Args... args) -> Result {
          return (*static_cast<std::remove_reference_t<F>*>(f))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

private:
  void* callable_;
  Result (*call_)(void*, Args...);
};

}  // namespace support
