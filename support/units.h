/// Sizes and times that carry their unit in their type. `using namespace support::literals` gives `64_MiB` and `20ms`.
#pragma once

#include <chrono>
#include <compare>
#include <cstddef>

namespace support {

/// A duration, or a moment counted from the start of the process.
using Seconds = std::chrono::duration<double>;

constexpr double in_milliseconds(Seconds time) { return time.count() * 1000; }
constexpr std::int64_t in_nanoseconds(Seconds time) {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
}

/// An amount of memory. Never negative: subtraction stops at zero.
class Bytes {
public:
  constexpr Bytes() = default;
  constexpr explicit Bytes(std::size_t count) : count_(count) {}

  constexpr std::size_t count() const { return count_; }
  constexpr double as_double() const { return static_cast<double>(count_); }
  constexpr double in_mib() const { return as_double() / (1 << 20); }

  constexpr Bytes rounded_down(Bytes unit) const { return Bytes{count_ / unit.count_ * unit.count_}; }
  constexpr Bytes rounded_up(Bytes unit) const { return Bytes{count_ + unit.count_ - 1}.rounded_down(unit); }
  /// `factor` is not negative. Rounds down.
  constexpr Bytes scaled(double factor) const { return Bytes{static_cast<std::size_t>(as_double() * factor)}; }

  friend constexpr auto operator<=>(Bytes, Bytes) = default;
  friend constexpr Bytes operator+(Bytes a, Bytes b) { return Bytes{a.count_ + b.count_}; }
  friend constexpr Bytes operator-(Bytes a, Bytes b) { return Bytes{a > b ? a.count_ - b.count_ : 0}; }
  friend constexpr Bytes operator*(Bytes a, std::size_t times) { return Bytes{a.count_ * times}; }
  friend constexpr Bytes operator/(Bytes a, std::size_t parts) { return Bytes{a.count_ / parts}; }
  friend constexpr double operator/(Bytes a, Bytes b) { return a.as_double() / b.as_double(); }
  constexpr Bytes& operator+=(Bytes other) { return *this = *this + other; }
  constexpr Bytes& operator-=(Bytes other) { return *this = *this - other; }

private:
  std::size_t count_ = 0;
};

inline namespace literals {

using namespace std::chrono_literals;

constexpr Bytes operator""_B(unsigned long long n) { return Bytes{n}; }
constexpr Bytes operator""_KiB(unsigned long long n) { return Bytes{n << 10}; }
constexpr Bytes operator""_MiB(unsigned long long n) { return Bytes{n << 20}; }
constexpr Bytes operator""_GiB(unsigned long long n) { return Bytes{n << 30}; }

}  // namespace literals
}  // namespace support
