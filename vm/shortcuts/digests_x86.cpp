/// The compression functions of MD5 (RFC 1321), and of SHA-1 and SHA-2 (FIPS 180-4). Each call takes one block.
#include <array>

#include "vm/objects/library.h"
#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

using Words = Vector<std::uint32_t, 4>;

/// The first 32 bits of |sin 1|, |sin 2| and so on.
constexpr auto kSines = [] {
  constexpr long double kCosineOfOne = 0.540302305868139717400936607443L;
  long double sine = 0.841470984807896506652502321630L;
  long double previous = 0;
  std::array<std::uint32_t, 64> bits{};
  for (std::uint32_t& each : bits) {
    each = std::uint32_t((sine < 0 ? -sine : sine) * 0x1p32L);
    previous = std::exchange(sine, 2 * kCosineOfOne * sine - previous);
  }
  return bits;
}();

/// The first 64 bits after the point of the cube roots of the first primes.
constexpr auto kCubeRoots = [] {
  using Wide = unsigned _BitInt(256);
  std::array<std::uint64_t, 80> bits{};
  std::size_t count = 0;
  for (unsigned number = 2; count < bits.size(); ++number) {
    unsigned divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor < number) continue;
    Wide root = 0;
    for (Wide bit = Wide{1} << 66; bit != 0; bit >>= 1)
      if (const Wide larger = root | bit; larger * larger * larger <= Wide{number} << 192) root = larger;
    bits[count++] = std::uint64_t(root);
  }
  return bits;
}();

constexpr auto kShortCubeRoots = [] {
  std::array<std::uint32_t, 64> bits{};
  for (std::size_t index = 0; index < bits.size(); ++index) bits[index] = std::uint32_t(kCubeRoots[index] >> 32);
  return bits;
}();

/// Keeps the compiler from regrouping a sum, which would put more of it on the path from one step to the next.
template <class T>
[[gnu::always_inline]] inline T summed_early(T sum) {
  asm("" : "+r"(sum));
  return sum;
}

void compress_md5(std::uint32_t* state, const std::uint8_t* block) {
  constexpr int kRotations[4][4]{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  std::uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
#pragma unroll
  for (std::size_t step = 0; step < 64; ++step) {
    const std::size_t round = step / 16;
    const std::size_t words[]{step, 5 * step + 1, 3 * step + 5, 7 * step};
    const std::uint32_t mixes[]{((c ^ d) & b) ^ d, ((b ^ c) & d) ^ c, c ^ d ^ b, (b | ~d) ^ c};
    const std::uint32_t early = summed_early(a + kSines[step] + read<std::uint32_t>(block + words[round] % 16 * 4));
    a = std::exchange(d, std::exchange(c, b));
    b += std::rotl(early + mixes[round], kRotations[round][step % 4]);
  }
  for (const std::uint32_t word : {a, b, c, d}) *state++ += word;
}

template <std::size_t kBytes>
std::array<Block, 4> big_endian_message(const std::uint8_t* block) {
  auto message = read<std::array<Block, 4>>(block);
  for (Block& words : message) reverse_bytes<kBytes>(words);
  return message;
}

/// The instructions take four steps at once, with the first word in the highest lane.
void compress_sha1(std::uint32_t* state, const std::uint8_t* block) {
  std::array<Block, 4> message = big_endian_message<16>(block);
  const Words first_abcd{state[3], state[2], state[1], state[0]};
  const Words first_e{0, 0, 0, state[4]};
  auto abcd = Block(first_abcd);
  Block previous{};
#pragma unroll
  for (std::size_t group = 0; group < 20; ++group) {
    const auto words = [&](std::size_t later) -> Block& { return message[(group + later) % 4]; };
    if (group >= 4) words(0) = _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(words(0), words(1)) ^ words(2), words(3));
    const Block e = group == 0 ? Block(first_e + Words(words(0))) : _mm_sha1nexte_epu32(previous, words(0));
    previous = abcd;
    abcd = group < 5    ? _mm_sha1rnds4_epu32(abcd, e, 0)
           : group < 10 ? _mm_sha1rnds4_epu32(abcd, e, 1)
           : group < 15 ? _mm_sha1rnds4_epu32(abcd, e, 2)
                        : _mm_sha1rnds4_epu32(abcd, e, 3);
  }
  const Words sum = Words(abcd) + first_abcd;
  write(state, Words{sum[3], sum[2], sum[1], sum[0]});
  state[4] = Words(_mm_sha1nexte_epu32(previous, Block(first_e)))[3];
}

/// The instructions take two steps at once, with the state in an order of their own.
void compress_sha256(std::uint32_t* state, const std::uint8_t* block) {
  std::array<Block, 4> message = big_endian_message<4>(block);
  const auto abcd = read<Words>(state);
  const auto efgh = read<Words>(state + 4);
  auto feba = Block(__builtin_shufflevector(abcd, efgh, 5, 4, 1, 0));
  auto hgdc = Block(__builtin_shufflevector(abcd, efgh, 7, 6, 3, 2));
#pragma unroll
  for (std::size_t group = 0; group < 16; ++group) {
    const auto words = [&](std::size_t later) -> Block& { return message[(group + later) % 4]; };
    if (group >= 4) {
      const Words seventh_back = __builtin_shufflevector(Words(words(2)), Words(words(3)), 1, 2, 3, 4);
      words(0) = _mm_sha256msg2_epu32(Block(Words(_mm_sha256msg1_epu32(words(0), words(1))) + seventh_back), words(3));
    }
    const auto input = Block(Words(words(0)) + read<Words>(&kShortCubeRoots[4 * group]));
    hgdc = _mm_sha256rnds2_epu32(hgdc, feba, input);
    feba = _mm_sha256rnds2_epu32(feba, hgdc, Block{input[1], input[1]});
  }
  write(state, abcd + __builtin_shufflevector(Words(feba), Words(hgdc), 3, 2, 7, 6));
  write(state + 4, efgh + __builtin_shufflevector(Words(feba), Words(hgdc), 1, 0, 5, 4));
}

/// The schedule goes two words at a time, which leaves the scalar units to the steps.
void compress_sha512(std::uint64_t* state, const std::uint8_t* block) {
  using Pair = Vector<std::uint64_t, 2>;
  const auto rotated = [](auto word, int distance) { return word >> distance | word << (64 - distance); };
  auto message = read<std::array<Pair, 8>>(block);
  for (Pair& pair : message) reverse_bytes<8>(pair);
  auto [a, b, c, d, e, f, g, h] = read<std::array<std::uint64_t, 8>>(state);
#pragma unroll
  for (std::size_t step = 0; step < 80; ++step) {
    const auto pair = [&](std::size_t later) -> Pair& { return message[(step / 2 + later) % 8]; };
    if (step >= 16 && step % 2 == 0) {
      const Pair far = __builtin_shufflevector(pair(0), pair(1), 1, 2);
      const Pair near = pair(7);
      pair(0) += (rotated(far, 1) ^ rotated(far, 8) ^ far >> 7) + __builtin_shufflevector(pair(4), pair(5), 1, 2) +
                 (rotated(near, 19) ^ rotated(near, 61) ^ near >> 6);
    }
    const std::uint64_t early = summed_early(h + kCubeRoots[step] + pair(0)[step % 2]);
    const std::uint64_t sum = early + (((f ^ g) & e) ^ g) + (rotated(e, 14) ^ rotated(e, 18) ^ rotated(e, 41));
    const std::uint64_t next = sum + (((a ^ b) & (b ^ c)) ^ b) + (rotated(a, 28) ^ rotated(a, 34) ^ rotated(a, 39));
    h = std::exchange(g, std::exchange(f, std::exchange(e, d + sum)));
    d = std::exchange(c, std::exchange(b, std::exchange(a, next)));
  }
  for (const std::uint64_t word : {a, b, c, d, e, f, g, h}) *state++ += word;
}

constexpr std::string_view kMd5 = "sun/security/provider/MD5";
constexpr std::string_view kSha1 = "sun/security/provider/SHA";
constexpr std::string_view kSha256 = "sun/security/provider/SHA2";
constexpr std::string_view kSha512 = "sun/security/provider/SHA5";

template <const std::string_view& kDigest, class T, void (*compress)(T*, const std::uint8_t*)>
Outcome digest_block(Call call, Handle digest, Handle array, std::int32_t start) {
  static constinit LibraryField<Object*> state{kDigest, "state"};
  const auto block = call.part<std::uint8_t>(array, start, 16 * sizeof(T));
  if (!block) return kDeclined;
  compress(static_cast<Array*>(state.get(call.thread, digest))->elements<T>().data(), block.data());
  return 0;
}

constexpr Shortcut kDigestTable[] = {
    {kMd5, "implCompress0", "([BI)V", routine<digest_block<kMd5, std::uint32_t, compress_md5>>},
    {kSha1, "implCompress0", "([BI)V", routine<digest_block<kSha1, std::uint32_t, compress_sha1>>, Extension::sha},
    {kSha256, "implCompress0", "([BI)V", routine<digest_block<kSha256, std::uint32_t, compress_sha256>>,
     Extension::sha},
    {kSha512, "implCompress0", "([BI)V", routine<digest_block<kSha512, std::uint64_t, compress_sha512>>},
};

}  // namespace

constinit const std::span<const Shortcut> kDigests = kDigestTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
