/// CRC-32, CRC-32C and Adler-32.
///
/// The CRCs follow Gopal et al., "Fast CRC computation for generic polynomials using PCLMULQDQ". Here a message is a
/// polynomial in y, with its first bit lowest, and its CRC is that divided by y^length, modulo the generator.
#include <array>

#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

using Bytes = std::span<const std::uint8_t>;

template <std::uint64_t kGenerator>
struct Crc {
  /// y to the power of minus `bits`.
  static constexpr long long inverse_power(std::size_t bits) {
    std::uint64_t power = 1;
    for (; bits > 0; --bits) power = (power & 1 ? power ^ kGenerator : power) >> 1;
    return static_cast<long long>(power);
  }

  /// Modulo y^64.
  static constexpr std::uint64_t kGeneratorInverse = [] {
    std::uint64_t inverse = 0;
    std::uint64_t rest = 1;
    for (int bit = 0; bit < 64; ++bit) {
      if ((rest >> bit & 1) == 0) continue;
      inverse |= std::uint64_t{1} << bit;
      rest ^= kGenerator << bit;
    }
    return inverse;
  }();

  /// Divides by y^64, by adding the multiple of the generator that makes the low bits zero.
  static std::uint32_t reduce(std::uint64_t bits) {
    if constexpr (kGenerator == 0x105ec76f1) return std::uint32_t(_mm_crc32_u64(0, bits));
    constexpr Block kFactors{static_cast<long long>(kGeneratorInverse), kGenerator};
    const Block multiple = _mm_clmulepi64_si128(Block{static_cast<long long>(bits)}, kFactors, 0x00);
    return std::uint32_t(Block(_mm_clmulepi64_si128(multiple, kFactors, 0x10))[1]);
  }

  static std::uint32_t by_words(std::uint32_t crc, Bytes bytes) {
    for (; bytes.size() >= 8; bytes = bytes.subspan(8)) crc = reduce(crc ^ read<std::uint64_t>(bytes.data()));
    if (bytes.empty()) return crc;
    std::uint64_t bits = crc;
    for (std::size_t index = 0; index < bytes.size(); ++index) bits ^= std::uint64_t{bytes[index]} << 8 * index;
    return reduce(bits << (64 - 8 * bytes.size())) ^ std::uint32_t(bits >> 8 * bytes.size());
  }

  /// Folds each stretch of kCount vectors into the next. The last then has the CRC of all, and `finish` works that out.
  template <class V, std::size_t kCount, auto finish>
  [[gnu::always_inline]] static std::uint32_t by_folding(std::uint32_t crc, Bytes bytes) {
    constexpr std::size_t kStretch = kCount * sizeof(V);
    if (bytes.size() < 2 * kStretch) return finish(crc, bytes);
    constexpr Block kFactors{inverse_power(8 * kStretch), inverse_power(8 * kStretch - 64)};
    V factors;
    repeat(factors, kFactors);
    std::array<V, kCount> folded;
    std::memcpy(&folded, bytes.data(), kStretch);
    folded[0] ^= V{crc};
    for (bytes = bytes.subspan(kStretch); bytes.size() >= kStretch; bytes = bytes.subspan(kStretch)) {
#pragma unroll
      for (std::size_t index = 0; index < kCount; ++index) {
        V next;
        std::memcpy(&next, &bytes[index * sizeof(V)], sizeof next);
        add_product<0x00>(next, folded[index], factors);
        add_product<0x11>(next, folded[index], factors);
        folded[index] = next;
      }
    }
    std::array<std::uint8_t, kStretch> last;
    std::memcpy(&last, &folded, kStretch);
    return finish(finish(0, last), bytes);
  }

  static std::uint32_t by_one_block(std::uint32_t crc, Bytes bytes) {
    return by_folding<Block, 1, by_words>(crc, bytes);
  }
  static std::uint32_t by_blocks(std::uint32_t crc, Bytes bytes) {
    return by_folding<Block, 4, by_one_block>(crc, bytes);
  }

  static std::uint32_t update(std::uint32_t crc, Bytes bytes) {
    if (bytes.size() < 64) return by_words(crc, bytes);
    if (bytes.size() < 512 || !may_use(Extension::avx512)) return by_blocks(crc, bytes);
    return with_wide_vectors([&] { return by_folding<WideBlock, 4, by_blocks>(crc, bytes); });
  }
};

std::uint32_t update_crc32(std::uint32_t crc, Bytes bytes) { return ~Crc<0x1db710641>::update(~crc, bytes); }
/// The library itself inverts this one.
std::uint32_t update_crc32c(std::uint32_t crc, Bytes bytes) { return Crc<0x105ec76f1>::update(crc, bytes); }

/// RFC 1950. In a vector, a byte adds to the sum of sums once for itself and each byte after it.
std::uint32_t update_adler32(std::uint32_t adler, Bytes bytes) {
  using Sums = Vector<std::uint32_t, 8>;
  constexpr std::uint32_t kModulus = 65521;
  constexpr std::size_t kBytesWithoutOverflow = 5552;
  constexpr Vector<char, 32> kWeights{32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17,
                                      16, 15, 14, 13, 12, 11, 10, 9,  8,  7,  6,  5,  4,  3,  2,  1};
  std::uint32_t sum = adler & 0xffff;
  std::uint32_t sum_of_sums = adler >> 16;
  while (!bytes.empty()) {
    const std::size_t size = bytes.size() <= kBytesWithoutOverflow ? bytes.size() : kBytesWithoutOverflow / 32 * 32;
    Sums sums{sum};
    Sums earlier_sums{};
    Sums weighted{sum_of_sums};
    std::size_t index = 0;
    for (; index + 32 <= size; index += 32) {
      const auto next = read<__m256i>(&bytes[index]);
      earlier_sums += sums;
      sums += Sums(_mm256_sad_epu8(next, __m256i{}));
      weighted += Sums(_mm256_madd_epi16(_mm256_maddubs_epi16(next, __m256i(kWeights)), _mm256_set1_epi16(1)));
    }
    sum = __builtin_reduce_add(sums);
    sum_of_sums = __builtin_reduce_add(weighted + 32 * earlier_sums);
    for (; index < size; ++index) sum_of_sums += sum += bytes[index];
    sum %= kModulus;
    sum_of_sums %= kModulus;
    bytes = bytes.subspan(size);
  }
  return sum_of_sums << 16 | sum;
}

template <auto update>
std::uint32_t sum_byte(Thread& /*thread*/, std::uint32_t sum, std::int32_t value) {
  const auto byte = std::uint8_t(value);
  return update(sum, {&byte, 1});
}

template <auto update>
Outcome sum_array(Call call, std::uint32_t sum, Handle array, std::int32_t start, std::int32_t count) {
  const auto bytes = call.part<std::uint8_t>(array, start, count);
  if (!bytes) return kDeclined;
  call.in_pieces(count, 1, [&](std::size_t done, std::size_t size) { sum = update(sum, {bytes + done, size}); });
  return sum;
}

template <auto update>
Outcome sum_memory(Call call, std::uint32_t sum, const std::uint8_t* memory, std::int32_t start, std::int32_t count) {
  if (!call.may_poll) return kDeclined;
  call.in_raw_pieces(count, [&](std::size_t done, std::size_t size) {
    sum = update(sum, {memory + start + done, size});
    return size;
  });
  return sum;
}

/// CRC32C gives an end where the others give a count.
template <auto sum_range, class Source>
Outcome sum_up_to(Call call, std::uint32_t sum, Source source, std::int32_t start, std::int32_t end) {
  return sum_range(call, sum, source, start, end - start);
}

constexpr std::string_view kCrc32 = "java/util/zip/CRC32";
constexpr std::string_view kCrc32c = "java/util/zip/CRC32C";
constexpr std::string_view kAdler32 = "java/util/zip/Adler32";

constexpr Shortcut kChecksumTable[] = {
    {kCrc32, "update", "(II)I", leaf<sum_byte<update_crc32>>, Extension::aes},
    {kCrc32, "updateBytes0", "(I[BII)I", routine<sum_array<update_crc32>>, Extension::aes},
    {kCrc32, "updateByteBuffer0", "(IJII)I", routine<sum_memory<update_crc32>>, Extension::aes},
    {kCrc32c, "updateBytes", "(I[BII)I", routine<sum_up_to<sum_array<update_crc32c>, Handle>>, Extension::aes},
    {kCrc32c, "updateDirectByteBuffer", "(IJII)I", routine<sum_up_to<sum_memory<update_crc32c>, const std::uint8_t*>>,
     Extension::aes},
    {kAdler32, "update", "(II)I", leaf<sum_byte<update_adler32>>},
    {kAdler32, "updateBytes", "(I[BII)I", routine<sum_array<update_adler32>>},
    {kAdler32, "updateByteBuffer", "(IJII)I", routine<sum_memory<update_adler32>>},
};

}  // namespace

constinit const std::span<const Shortcut> kChecksums = kChecksumTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
