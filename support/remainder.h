/// The remainder of real numbers, as Java's `%` and C's fmod define it.
#pragma once

#include <cmath>
#include <cstdint>

namespace support {

/// Many C libraries divide one bit at a time. This needs only a division and a fused multiplication, unless the
/// quotient is huge. The result is exact either way.
template <class Real>
Real real_remainder(Real a, Real b) {
  const double dividend = std::abs(a);
  const double divisor = std::abs(b);
  const double quotient = dividend / divisor;
  if (!(quotient < 0x1p53) || std::isinf(divisor)) return std::fmod(a, b);

  const auto whole = static_cast<double>(static_cast<std::int64_t>(quotient));
  double rest = std::fma(-whole, divisor, dividend);
  if (rest < 0) rest = std::fma(1 - whole, divisor, dividend);  // the division rounded up to a whole number
  return std::copysign(static_cast<Real>(rest), a);
}

}  // namespace support
