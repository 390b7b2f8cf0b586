/// Methods that are one instruction, or one function of the C library.
#include <cmath>

#include "vm/shortcuts/routine.h"

namespace vm::shortcuts {
namespace {

double square_root(Thread& /*thread*/, double value) { return std::sqrt(value); }

// Math, unlike StrictMath, may give any result within one unit in the last place, which these do.
double exponential(Thread& /*thread*/, double value) { return std::exp(value); }
double logarithm(Thread& /*thread*/, double value) { return std::log(value); }
double sine(Thread& /*thread*/, double angle) { return std::sin(angle); }
double cosine(Thread& /*thread*/, double angle) { return std::cos(angle); }
double tangent(Thread& /*thread*/, double angle) { return std::tan(angle); }

double power(Thread& /*thread*/, double base, double exponent) {
  if (exponent == 2) return base * base;
  if (exponent == 0.5 && base > 0) return std::sqrt(base);
  // In C these give 1.
  if (std::isnan(exponent) || (std::isinf(exponent) && std::abs(base) == 1)) return NAN;
  return std::pow(base, exponent);
}

template <class T>
[[gnu::target(MINIVM_AVX2)]] T compress_bits(Thread& /*thread*/, T bits, T mask) {
  return T(_pext_u64(bits, mask));
}

template <class T>
[[gnu::target(MINIVM_AVX2)]] T expand_bits(Thread& /*thread*/, T bits, T mask) {
  return T(_pdep_u64(bits, mask));
}

/// The library makes each of these a full fence.
void acquire_and_release(Thread& /*thread*/) { std::atomic_thread_fence(std::memory_order_acq_rel); }

void spin(Thread& /*thread*/) { _mm_pause(); }

constexpr Shortcut kScalarTable[] = {
    {"java/lang/StrictMath", "sqrt", "(D)D", leaf<square_root>, Extension::none},
    {"java/lang/Math", "exp", "(D)D", leaf<exponential>, Extension::none},
    {"java/lang/Math", "log", "(D)D", leaf<logarithm>, Extension::none},
    {"java/lang/Math", "sin", "(D)D", leaf<sine>, Extension::none},
    {"java/lang/Math", "cos", "(D)D", leaf<cosine>, Extension::none},
    {"java/lang/Math", "tan", "(D)D", leaf<tangent>, Extension::none},
    {"java/lang/Math", "pow", "(DD)D", leaf<power>, Extension::none},
    {"java/lang/Integer", "compress", "(II)I", leaf<compress_bits<std::uint32_t>>},
    {"java/lang/Integer", "expand", "(II)I", leaf<expand_bits<std::uint32_t>>},
    {"java/lang/Long", "compress", "(JJ)J", leaf<compress_bits<std::uint64_t>>},
    {"java/lang/Long", "expand", "(JJ)J", leaf<expand_bits<std::uint64_t>>},
    {"java/lang/Thread", "onSpinWait", "()V", leaf<spin>, Extension::none},
    {"jdk/internal/misc/Unsafe", "loadFence", "()V", leaf<acquire_and_release>, Extension::none},
    {"jdk/internal/misc/Unsafe", "storeFence", "()V", leaf<acquire_and_release>, Extension::none},
};

}  // namespace

constinit const std::span<const Shortcut> kScalars = kScalarTable;

}  // namespace vm::shortcuts
