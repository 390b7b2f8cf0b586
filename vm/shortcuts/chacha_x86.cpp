/// ChaCha20 and Poly1305 (RFC 8439).
#include <array>

#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

constexpr std::size_t kChaChaWords = 16;

template <class V>
[[gnu::always_inline]] inline void quarter_round(V& a, V& b, V& c, V& d) {
  const auto mix = [](V& sum, const V& addend, V& mixed, int distance) MINIVM_INLINE {
    sum += addend;
    mixed ^= sum;
    mixed = mixed << distance | mixed >> (32 - distance);
  };
  mix(a, b, d, 16);
  mix(c, d, b, 12);
  mix(a, b, d, 8);
  mix(c, d, b, 7);
}

/// Interleaves the first half of the vectors with the second. Four times over, that turns 16 rows into columns.
template <class V, std::size_t... kLane>
[[gnu::always_inline]] inline void interleave(std::array<V, kChaChaWords>& rows, std::index_sequence<kLane...>) {
  constexpr std::size_t kLanes = sizeof...(kLane);
  const std::array<V, kChaChaWords> before = rows;
#pragma unroll
  for (std::size_t row = 0; row < kChaChaWords / 2; ++row) {
    const V& a = before[row];
    const V& b = before[row + kChaChaWords / 2];
    rows[2 * row] = __builtin_shufflevector(a, b, (kLane / 2 + kLane % 2 * kLanes)...);
    rows[2 * row + 1] = __builtin_shufflevector(a, b, (kLanes / 2 + kLane / 2 + kLane % 2 * kLanes)...);
  }
}

/// Makes a block in each lane, and says how many bytes that is.
template <std::size_t kLanes>
[[gnu::always_inline]] inline std::size_t make_key_stream(const std::uint32_t* state, std::uint8_t* stream) {
  using V = Vector<std::uint32_t, kLanes>;
  constexpr std::string_view kFirstWords = "expand 32-byte k";
  constexpr std::size_t kCounter = 12;
  std::array<V, kChaChaWords> x{};
  const auto add_state = [&]() MINIVM_INLINE {
#pragma unroll
    for (std::size_t word = 0; word < kChaChaWords; ++word)
      x[word] += word < 4 ? read<std::uint32_t>(&kFirstWords[4 * word]) : state[word];
    V lanes;
    shuffle<std::uint32_t>(lanes, Vector<std::uint32_t, 16>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                           [](std::size_t lane) { return lane; });
    x[kCounter] += lanes;
  };
  add_state();
  for (int double_round = 0; double_round < 10; ++double_round) {
#pragma unroll
    for (std::size_t i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
#pragma unroll
    for (std::size_t i = 0; i < 4; ++i)
      quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
  }
  add_state();
#pragma unroll
  for (int pass = 0; pass < 4; ++pass) interleave(x, std::make_index_sequence<kLanes>());
  write(stream, x);
  return sizeof x;
}

/// The library takes as many blocks as it is given, up to 16.
Outcome chacha_blocks(Call call, Handle state_array, Handle stream_array) {
  const auto state = call.part<std::uint32_t>(state_array, 0, kChaChaWords);
  const auto stream = call.part<std::uint8_t>(stream_array, 0, 16 * sizeof(std::uint32_t[kChaChaWords]));
  if (!state || !stream) return kDeclined;
  if (!may_use(Extension::avx512)) return make_key_stream<8>(state.data(), stream.data());
  return with_wide_vectors([&] { return make_key_stream<16>(state.data(), stream.data()); });
}

using Wide = unsigned __int128;

/// A number modulo 2^130 - 5, a few bits longer than that at most. The library has five signed limbs of 26 bits.
struct Residue {
  static constexpr std::size_t kLimbs = 5;
  static constexpr std::int64_t kLimbMask = (1 << 26) - 1;

  /// Adds so many times the modulus, which must make the number positive.
  static Residue of(const std::int64_t* limbs, std::int64_t moduli) {
    Residue number{};
    std::int64_t carry = -5 * moduli;
    for (std::size_t index = 0; index < kLimbs; ++index, carry >>= 26) {
      carry += limbs[index];
      number.low |= Wide(carry & kLimbMask) << 26 * index;
      if (index == kLimbs - 1) number.high = (carry >> 24) + 4 * moduli;
    }
    return number;
  }

  void write_to(std::int64_t* limbs) const {
    for (std::size_t index = 0; index < kLimbs; ++index) limbs[index] = std::int64_t(low >> 26 * index) & kLimbMask;
    limbs[kLimbs - 1] |= std::int64_t(high) << 24;
  }

  void add(Wide addend) { high += __builtin_add_overflow(low, addend, &low); }

  /// The key has 124 bits, and its upper word is a multiple of 4. So that word times 2^128 is five quarters of itself.
  void multiply(std::uint64_t key_low, std::uint64_t key_high) {
    const std::uint64_t wrapped = key_high + key_high / 4;
    const Wide word0 = std::uint64_t(low);
    const Wide word1 = std::uint64_t(low >> 64);
    const Wide sum0 = word0 * key_low + word1 * wrapped;
    const Wide sum1 = word0 * key_high + word1 * key_low + Wide{high} * wrapped + (sum0 >> 64);
    const std::uint64_t sum2 = high * key_low + std::uint64_t(sum1 >> 64);
    low = sum1 << 64 | std::uint64_t(sum0);
    high = sum2 % 4;
    add(sum2 - high + sum2 / 4);
  }

  Wide low;
  std::uint64_t high;
};

Outcome poly1305_blocks(Call call, Handle /*authenticator*/, Handle array, std::int32_t start, std::int32_t size,
                        Handle sum_array, Handle key_array) {
  const auto bytes = call.part<std::uint8_t>(array, start, size);
  const auto sum_limbs = call.part<std::int64_t>(sum_array, 0, Residue::kLimbs);
  const auto key_limbs = call.part<std::int64_t>(key_array, 0, Residue::kLimbs);
  if (!bytes || !sum_limbs || !key_limbs) return kDeclined;
  const Wide key = Residue::of(key_limbs.data(), 0).low;
  Residue sum = Residue::of(sum_limbs.data(), 1);
  call.in_pieces(size / sizeof(Wide), sizeof(Wide), [&](std::size_t done, std::size_t count) {
    for (const std::uint8_t* block = bytes + done * sizeof(Wide); count-- > 0; block += sizeof(Wide)) {
      sum.add(read<Wide>(block));
      ++sum.high;
      sum.multiply(std::uint64_t(key), std::uint64_t(key >> 64));
    }
  });
  if (std::size_t(size) >= sizeof(Wide)) sum.write_to(sum_limbs.data());
  return 0;
}

constexpr Shortcut kChaChaTable[] = {
    {"com/sun/crypto/provider/ChaCha20Cipher", "implChaCha20Block", "([I[B)I", routine<chacha_blocks>},
    {"com/sun/crypto/provider/Poly1305", "processMultipleBlocks", "([BII[J[J)V", routine<poly1305_blocks>},
};

}  // namespace

constinit const std::span<const Shortcut> kChaCha = kChaChaTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
