/// Base64 (RFC 4648), after Muła and Lemire, "Faster Base64 encoding and decoding using AVX2 instructions". A group is
/// three bytes or four letters, and has a lane of 32 bits.
#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

/// The letters for 62 and 63.
struct Alphabet {
  explicit Alphabet(bool is_for_urls) : plus(is_for_urls ? '-' : '+'), slash(is_for_urls ? '_' : '/') {}

  std::uint8_t plus;
  std::uint8_t slash;
};

/// Goes on from `group`, kGroups at a time, while it can read a whole vector of bytes.
template <std::size_t kGroups>
[[gnu::always_inline]] inline void encode_groups(Alphabet alphabet, const std::uint8_t* from, std::uint8_t* to,
                                                 std::size_t count, std::size_t& group) {
  using Letters = Vector<std::uint8_t, 4 * kGroups>;
  constexpr std::size_t kReadBytes = kGroups == 1 ? 3 : sizeof(Letters);
  std::size_t next = group;
  for (; 3 * next + kReadBytes <= 3 * count; next += kGroups) {
    Letters bytes{};
    std::memcpy(&bytes, from + 3 * next, kReadBytes);
    Vector<std::uint32_t, kGroups> bits;
    shuffle<char>(bits, bytes, [](std::size_t lane) { return lane / 4 * 3 + (lane % 4 < 3 ? 2 - lane % 4 : 0); });
    const auto digits =
        Letters((bits >> 18 & 0x3f) | (bits >> 4 & 0x3f00) | (bits << 10 & 0x3f0000) | (bits << 24 & 0x3f000000));
    Letters letters = digits + 'A';
    letters = digits >= 26 ? digits + ('a' - 26) : letters;
    letters = digits >= 52 ? digits - (52 - '0') : letters;
    letters = digits == 62 ? alphabet.plus : letters;
    letters = digits == 63 ? alphabet.slash : letters;
    write(to + 4 * next, letters);
  }
  group = next;
}

/// Goes on in the same way, and stops before a vector that has anything but letters.
template <std::size_t kGroups>
[[gnu::always_inline]] inline void decode_groups(Alphabet alphabet, const std::uint8_t* from, std::uint8_t* to,
                                                 std::size_t count, std::size_t& group) {
  using Letters = Vector<std::uint8_t, 4 * kGroups>;
  std::size_t next = group;
  for (; next + kGroups <= count; next += kGroups) {
    Letters letters;
    std::memcpy(&letters, from + 4 * next, sizeof letters);
    Letters digits = ~Letters{};
    digits = letters - 'A' < 26 ? letters - 'A' : digits;
    digits = letters - 'a' < 26 ? letters - ('a' - 26) : digits;
    digits = letters - '0' < 10 ? letters + (52 - '0') : digits;
    digits = letters == alphabet.plus ? 62 : digits;
    digits = letters == alphabet.slash ? 63 : digits;
    if (__builtin_reduce_or(digits > 63)) break;
    const auto lanes = Vector<std::uint32_t, kGroups>(digits);
    const auto bits = (lanes << 18 & 0xfc0000) | (lanes << 4 & 0x3f000) | (lanes >> 10 & 0xfc0) | lanes >> 24;
    Letters bytes;
    shuffle<char>(bytes, bits, [](std::size_t lane) { return (lane / 3 * 4 + 2 - lane % 3) % sizeof(Letters); });
    std::memcpy(to + 3 * next, &bytes, 3 * kGroups);
  }
  group = next;
}

Outcome encode_base64(Call call, Handle /*encoder*/, Handle from, std::int32_t start, std::int32_t end, Handle to,
                      std::int32_t to_start, bool is_for_urls) {
  const std::int64_t groups = (std::int64_t{end} - start + 2) / 3;
  const auto bytes = call.part<std::uint8_t>(from, start, 3 * groups);
  const auto letters = call.part<std::uint8_t>(to, to_start, 4 * groups);
  if (!bytes || !letters) return kDeclined;
  const Alphabet alphabet(is_for_urls);
  call.in_pieces(groups, 4, [&](std::size_t done, std::size_t count) {
    const std::uint8_t* in = bytes + 3 * done;
    std::uint8_t* out = letters + 4 * done;
    std::size_t group = 0;
    if (count >= 32 && may_use(Extension::avx512))
      with_wide_vectors([&] { encode_groups<16>(alphabet, in, out, count, group); });
    encode_groups<8>(alphabet, in, out, count, group);
    encode_groups<1>(alphabet, in, out, count, group);
  });
  return 0;
}

/// Says how many bytes it has made. The caller decodes whatever is left, so it may stop anywhere.
Outcome decode_base64(Call call, Handle /*decoder*/, Handle from, std::int32_t start, std::int32_t end, Handle to,
                      std::int32_t to_start, bool is_for_urls, bool /*is_mime*/) {
  if (!to) return kDeclined;
  const std::int64_t count = std::min(
      {(std::int64_t{end} - start) / 4, (std::int64_t{to.array()->length} - to_start) / 3, Outcome{kPieceBytes / 4}});
  const auto letters = call.part<std::uint8_t>(from, start, 4 * count);
  const auto bytes = call.part<std::uint8_t>(to, to_start, 3 * count);
  if (!letters || !bytes) return kDeclined;
  const Alphabet alphabet(is_for_urls);
  const std::uint8_t* in = letters.data();
  std::uint8_t* out = bytes.data();
  std::size_t group = 0;
  if (count >= 32 && may_use(Extension::avx512))
    with_wide_vectors([&] { decode_groups<16>(alphabet, in, out, count, group); });
  decode_groups<8>(alphabet, in, out, count, group);
  decode_groups<1>(alphabet, in, out, count, group);
  return Outcome(3 * group);
}

constexpr Shortcut kBase64Table[] = {
    {"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", routine<encode_base64>},
    {"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", routine<decode_base64>},
};

}  // namespace

constinit const std::span<const Shortcut> kBase64 = kBase64Table;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
