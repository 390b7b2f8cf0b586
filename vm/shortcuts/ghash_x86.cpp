/// GHASH, the authenticator of GCM. With each block's bytes reversed it is POLYVAL (RFC 8452, appendix A), whose
/// products are carry-less multiplications divided by x^128.
#include <array>

#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

/// The terms of the modulus from x^64 to x^127. It also has 1 and x^128.
constexpr auto kModulusHigh = static_cast<long long>(0xc200000000000000);

/// Products of blocks, which are reduced only once they have been summed.
template <class V>
class ProductSum {
public:
  [[gnu::always_inline]] void add(const V& a, const V& b) {
    add_product<0x00>(low_, a, b);
    add_product<0x01>(middle_, a, b);
    add_product<0x10>(middle_, a, b);
    add_product<0x11>(high_, a, b);
  }

  [[gnu::always_inline]] Block reduce() {
    fold(low_, middle_);
    fold(middle_, high_);
    Block sum{};
    for (std::size_t lane = 0; lane < sizeof(V) / 8; lane += 2) sum ^= Block{high_[lane], high_[lane + 1]};
    return sum;
  }

private:
  /// Divides by x^64.
  [[gnu::always_inline]] static void fold(V& lower, V& upper) {
    V modulus;
    repeat(modulus, Block{kModulusHigh});
    add_product<0x00>(upper, lower, modulus);
    shuffle<long long>(lower, lower, [](std::size_t lane) { return lane ^ 1; });
    upper ^= lower;
  }

  V low_{}, middle_{}, high_{};
};

/// Takes kCount vectors at a time, each block times the power of the key that it would have come to. Leaves the rest.
template <class V, std::size_t kCount>
[[gnu::always_inline]] inline void hash_blocks(Block& hash, Block key, std::span<const std::uint8_t>& bytes) {
  constexpr std::size_t kBlocks = kCount * sizeof(V) / sizeof(Block);
  if (bytes.size() < kCount * sizeof(V)) return;
  std::array<Block, kBlocks> powers;  // the highest first
  const auto power = [&](std::size_t exponent) -> Block& { return powers[kBlocks - exponent]; };
  power(1) = key;
  for (std::size_t exponent = 2; exponent <= kBlocks; ++exponent) {
    ProductSum<Block> product;
    product.add(power(exponent / 2), power(exponent - exponent / 2));
    power(exponent) = product.reduce();
  }
  std::array<V, kCount> factors;
  std::memcpy(&factors, &powers, sizeof factors);

  Block state = hash;
  const std::uint8_t* next = bytes.data();
  for (std::size_t left = bytes.size() / sizeof factors; left > 0; --left, next += sizeof factors) {
    ProductSum<V> sum;
    // The first comes last, since it waits for the state.
#pragma unroll
    for (std::size_t index = kCount; index-- > 0;) {
      V blocks;
      std::memcpy(&blocks, next + index * sizeof(V), sizeof blocks);
      reverse_bytes<sizeof(Block)>(blocks);
      if (index == 0) blocks ^= V{state[0], state[1]};
      sum.add(blocks, factors[index]);
    }
    state = sum.reduce();
  }
  hash = state;
  bytes = bytes.last(bytes.size() % sizeof factors);
}

/// The library keeps the state and the key as two longs each, the high one first.
Outcome ghash(Call call, Handle array, std::int32_t start, std::int32_t blocks, Handle state, Handle subkey) {
  const auto data = call.part<std::uint8_t>(array, start, blocks * std::int64_t{sizeof(Block)});
  const auto hash_words = call.part<long long>(state, 0, 2);
  const auto key_words = call.part<long long>(subkey, 0, 2);
  if (!data || !hash_words || !key_words) return kDeclined;

  // The key times x, with no branch on a secret.
  auto key = std::bit_cast<Block>(std::bit_cast<unsigned __int128>(Block{*(key_words + 1), *(key_words + 0)}) << 1);
  key ^= Block{1, kModulusHigh} & *(key_words + 0) >> 63;
  Block hash{*(hash_words + 1), *(hash_words + 0)};
  call.in_pieces(blocks, sizeof(Block), [&](std::size_t done, std::size_t count) {
    std::span<const std::uint8_t> bytes(data + done * sizeof(Block), count * sizeof(Block));
    // The powers must pay for themselves.
    if (count >= 128 && may_use(Extension::avx512))
      with_wide_vectors([&] { hash_blocks<WideBlock, 8>(hash, key, bytes); });
    if (bytes.size() >= 32 * sizeof(Block)) hash_blocks<Block, 8>(hash, key, bytes);
    hash_blocks<Block, 4>(hash, key, bytes);
    hash_blocks<Block, 1>(hash, key, bytes);
  });
  write(hash_words.data(), Block{hash[1], hash[0]});
  return 0;
}

constexpr Shortcut kGhashTable[] = {
    {"com/sun/crypto/provider/GHASH", "processBlocks", "([BII[J[J)V", routine<ghash>, Extension::aes},
};

}  // namespace

constinit const std::span<const Shortcut> kGhash = kGhashTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
