/// BigInteger's products. The library has digits of 32 bits, the highest first; these use limbs of 64, the lowest
/// first, and sum one column at a time (Comba; for Montgomery's product, Koç, Acar and Kaliski's product scanning).
#include <array>
#include <memory>

#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

using Limb = std::uint64_t;
using Digits = Part<std::uint32_t>;

/// Longer numbers, which are not worth a copy outside the heap, are left to the library.
constexpr std::int32_t kMaxDigits = 1 << 20;
/// Below so many products of digits, making limbs costs more than it saves.
constexpr std::int64_t kFewProducts = 64;

class Limbs : public std::span<Limb> {
public:
  explicit Limbs(std::size_t count) : large_(count > kSmall ? new Limb[count] : nullptr) {
    span::operator=(span(large_ ? large_.get() : small_.data(), count));
  }

  Limbs(Digits digits, std::size_t count) : Limbs((count + 1) / 2) {
    const std::uint32_t* next = digits + count;
    for (Limb& limb : first(count / 2)) limb = std::rotl(read<Limb>(next -= 2), 32);
    if (count % 2 != 0) back() = *digits.data();
  }

  Limbs(const Limbs&) = delete;

private:
  static constexpr std::size_t kSmall = 128;

  std::array<Limb, kSmall> small_;
  std::unique_ptr<Limb[]> large_;
};

void write_digits(const Limb* limbs, Digits digits, std::size_t count) {
  std::uint32_t* end = digits + count;
  for (std::size_t index = 0; index < count / 2; ++index) write(end - 2 * index - 2, std::rotl(limbs[index], 32));
  if (count % 2 != 0) *digits.data() = std::uint32_t(limbs[count / 2]);
}

/// The sum of one column, with what the earlier ones have carried.
class Column {
public:
  void add(Limb a, Limb b) { add(static_cast<unsigned __int128>(a) * b); }

  /// The products a[i] b[column - i], for i from `first` and below `end`.
  [[gnu::always_inline]] void add(const Limb* a, const Limb* b, std::size_t column, std::size_t first,
                                  std::size_t end) {
#pragma unroll 4
    for (std::size_t index = first; index < end; ++index) add(a[index], b[column - index]);
  }

  [[gnu::always_inline]] void add_product(const Limbs& a, const Limbs& b, std::size_t column) {
    add(a.data(), b.data(), column, first_index(b, column), std::min(column + 1, a.size()));
  }

  /// Most of a square's products come twice.
  [[gnu::always_inline]] void add_square(const Limbs& a, std::size_t column) {
    Column half;
    half.add(a.data(), a.data(), column, first_index(a, column), (column + 1) / 2);
    add(half.low_);
    add(half.low_);
    high_ += 2 * half.high_;
    if (column % 2 == 0 && column / 2 < a.size()) add(a[column / 2], a[column / 2]);
  }

  static std::size_t first_index(const Limbs& other, std::size_t column) {
    return column < other.size() ? 0 : column - other.size() + 1;
  }

  Limb lowest() const { return Limb(low_); }
  /// Gives this column's limb, and goes on to the next.
  Limb finish() {
    const Limb limb = lowest();
    low_ = low_ >> 64 | static_cast<unsigned __int128>(std::exchange(high_, 0)) << 64;
    return limb;
  }

private:
  void add(unsigned __int128 addend) { high_ += __builtin_add_overflow(low_, addend, &low_); }

  unsigned __int128 low_ = 0;
  Limb high_ = 0;
};

template <bool kIsSquare>
[[gnu::always_inline]] inline void add_terms(Column& sum, const Limbs& a, const Limbs& b, std::size_t column) {
  kIsSquare ? sum.add_square(a, column) : sum.add_product(a, b, column);
}

void multiply_few(std::span<const std::uint32_t> x, std::span<const std::uint32_t> y, std::uint32_t* z) {
  unsigned __int128 sum = 0;
  for (std::size_t column = x.size() + y.size() - 1; column > 0; --column, sum >>= 32) {
    const std::size_t end = std::min(column, x.size());
#pragma clang loop vectorize(disable) unroll(disable)
    for (std::size_t index = column - std::min(column, y.size()); index < end; ++index)
      sum += Limb{x[index]} * y[column - 1 - index];
    z[column] = std::uint32_t(sum);
  }
  z[0] = std::uint32_t(sum);
}

template <bool kIsSquare>
Outcome multiply_digits(Call call, Handle x, std::int32_t x_count, Handle y, std::int32_t y_count, Handle z) {
  if (std::min(x_count, y_count) <= 0 || std::max(x_count, y_count) > kMaxDigits) return kDeclined;
  const Digits x_digits = call.part<std::uint32_t>(x, 0, x_count);
  const Digits y_digits = call.part<std::uint32_t>(y, 0, y_count);
  const Digits z_digits = call.part<std::uint32_t>(z, 0, x_count + y_count);
  if (!x_digits || !y_digits || !z_digits || !call.may_take(std::size_t(x_count) * y_count)) return kDeclined;
  if (std::int64_t{x_count} * y_count < kFewProducts) {
    multiply_few({x_digits.data(), std::size_t(x_count)}, {y_digits.data(), std::size_t(y_count)}, z_digits.data());
    return Outcome(to_word(*z));
  }
  const Limbs a(x_digits, x_count);
  const Limbs b(y_digits, kIsSquare ? 0 : y_count);
  Limbs product((x_count + y_count + 1) / 2);
  Column sum;
  for (std::size_t column = 0; column < product.size(); ++column, call.poll()) {
    add_terms<kIsSquare>(sum, a, b, column);
    product[column] = sum.finish();
  }
  write_digits(product.data(), z_digits, x_count + y_count);
  return Outcome(to_word(*z));
}

Outcome square_digits(Call call, Handle x, std::int32_t count, Handle z, std::int32_t /*z_count*/) {
  return multiply_digits<true>(call, x, count, x, count, z);
}

/// Subtracts the modulus unless that would leave less than nothing.
void subtract_if_larger(Limb* number, Limb overflow, const Limbs& modulus) {
  Limbs difference(modulus.size());
  unsigned long long borrow = 0;
  for (std::size_t index = 0; index < modulus.size(); ++index)
    difference[index] = __builtin_subcll(number[index], modulus[index], borrow, &borrow);
  if (borrow <= overflow) std::ranges::copy(difference, number);
}

/// x y / 2^(32 count) modulo n, where `inverse` is -1/n modulo 2^64. The library asks for at most 512 digits.
template <bool kIsSquare>
Outcome montgomery_product(Call call, Handle x, Handle y, Handle n, std::int32_t count, Limb inverse, Handle z) {
  const Digits x_digits = call.part<std::uint32_t>(x, 0, count);
  const Digits y_digits = call.part<std::uint32_t>(y, 0, count);
  const Digits n_digits = call.part<std::uint32_t>(n, 0, count);
  const Digits z_digits = call.part<std::uint32_t>(z, 0, count);
  if (!x_digits || !y_digits || !n_digits || !z_digits || count % 2 != 0) return kDeclined;
  const Limbs a(x_digits, count);
  const Limbs b(y_digits, kIsSquare ? 0 : count);
  const Limbs modulus(n_digits, count);
  const std::size_t size = modulus.size();

  // The lower half is the multiple of the modulus that makes the lower columns zero, and the upper half the result.
  Limbs limbs(2 * size);
  Column sum;
  for (std::size_t column = 0; column < 2 * size; ++column) {
    add_terms<kIsSquare>(sum, a, b, column);
    sum.add(limbs.data(), modulus.data(), column, Column::first_index(modulus, column), std::min(column, size));
    limbs[column] = column < size ? sum.lowest() * inverse : sum.lowest();
    if (column < size) sum.add(limbs[column], modulus[0]);
    sum.finish();
  }
  subtract_if_larger(limbs.data() + size, sum.lowest(), modulus);
  write_digits(limbs.data() + size, z_digits, count);
  return Outcome(to_word(*z));
}

Outcome montgomery_square(Call call, Handle x, Handle n, std::int32_t count, Limb inverse, Handle z) {
  return montgomery_product<true>(call, x, x, n, count, inverse, z);
}

constexpr std::string_view kBigInteger = "java/math/BigInteger";

constexpr Shortcut kBigIntegerTable[] = {
    {kBigInteger, "implMultiplyToLen", "([II[II[I)[I", routine<multiply_digits<false>>},
    {kBigInteger, "implSquareToLen", "([II[II)[I", routine<square_digits>},
    {kBigInteger, "implMontgomeryMultiply", "([I[I[IIJ[I)[I", routine<montgomery_product<false>>},
    {kBigInteger, "implMontgomerySquare", "([I[IIJ[I)[I", routine<montgomery_square>},
};

}  // namespace

constinit const std::span<const Shortcut> kBigIntegers = kBigIntegerTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
