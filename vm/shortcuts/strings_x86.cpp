/// Comparing, searching and recoding the byte arrays of strings, which hold Latin-1 or UTF-16.
#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

using Latin1 = std::uint8_t;
using Utf16 = std::uint16_t;

template <class Char>
std::int32_t length_in(Handle string) {
  return string ? string.array()->length / std::int32_t{sizeof(Char)} : 0;
}

Outcome strings_equal(Call call, Handle a, Handle b) {
  const std::int32_t length = length_in<Latin1>(a);
  if (a && b && length != length_in<Latin1>(b)) return false;
  const auto left = call.part<Latin1>(a, 0, length);
  const auto right = call.part<Latin1>(b, 0, length);
  if (!left || !right) return kDeclined;
  return std::size_t(length) == call.in_pieces(length, 1, [&](std::size_t done, std::size_t size) {
    return first_difference(left + done, right + done, size);
  });
}

template <class A, class B>
Outcome compare_strings(Call call, Handle a, Handle b) {
  const std::size_t common = std::min(length_in<A>(a), length_in<B>(b));
  const auto left = call.part<A>(a, 0, common);
  const auto right = call.part<B>(b, 0, common);
  if (!left || !right) return kDeclined;
  if (common > 0 && *left.data() != *right.data()) return *left.data() - *right.data();  // as most do
  const std::size_t index = call.in_pieces(common, sizeof(A), [&](std::size_t done, std::size_t size) {
    return first_difference(left + done, right + done, size);
  });
  return index < common ? *(left + index) - *(right + index) : length_in<A>(a) - length_in<B>(b);
}

template <class Char>
Outcome find_character(Call call, Handle string, std::int32_t character, std::int32_t start, std::int32_t end) {
  if (start >= end) return -1;
  const std::int64_t count = std::int64_t{end} - start;
  const auto text = call.part<Char>(string, start, count);
  if (!text) return kDeclined;
  const auto wanted = Char(character);
  if (wanted != character) return -1;
  const std::int64_t index = call.in_pieces(count, sizeof(Char), [&](std::size_t done, std::size_t size) {
    const Char* first = text + done;
    if constexpr (sizeof(Char) == 1) {
      const auto* found = static_cast<const Char*>(std::memchr(first, wanted, size));
      return found ? std::size_t(found - first) : size;
    } else {
      return first_where<Char>(size, [&](auto at) { return at(first) == wanted; });
    }
  });
  return index < count ? start + index : -1;
}

/// Compares in full only where the first and the last character both match (Muła, "SIMD-friendly algorithms for
/// substring searching").
template <class Char, class WordChar>
[[gnu::always_inline]] inline Outcome find_word(Call call, Handle string, std::int32_t length, Handle wanted,
                                                std::int32_t word_length, std::int32_t start) {
  const std::int64_t places = std::int64_t{length} - word_length - start + 1;
  if (word_length <= 0) return kDeclined;
  if (places <= 0) return -1;
  const auto text = call.part<Char>(string, start, std::int64_t{length} - start);
  const auto word = call.part<WordChar>(wanted, 0, word_length);
  // At worst it compares the word at each place, a vector at a time.
  if (!text || !word || !call.may_take(places * word_length / 32)) return kDeclined;

  const Char first = *(word + 0);
  const Char last = *(word + (word_length - 1));
  for (std::int64_t place = 0;; ++place, call.poll()) {
    place += call.in_pieces(places - place, sizeof(Char), [&](std::size_t done, std::size_t size) {
      const Char* here = text + (place + done);
      return first_where<Char>(size,
                               [&](auto at) { return (at(here) == first) & (at(here + word_length - 1) == last); });
    });
    if (place == places) return -1;
    const std::size_t matched = call.in_pieces(word_length, sizeof(Char), [&](std::size_t done, std::size_t size) {
      return first_difference(text + (place + done), word + done, size);
    });
    if (matched == std::size_t(word_length)) return start + place;
  }
}

template <class Char, class WordChar>
Outcome find_whole_word(Call call, Handle string, Handle wanted) {
  if (!string || !wanted) return kDeclined;
  const std::int32_t word_length = length_in<WordChar>(wanted);
  return word_length == 0 ? 0
                          : find_word<Char, WordChar>(call, string, length_in<Char>(string), wanted, word_length, 0);
}

template <class From>
Outcome copy_to_utf16(Call call, Handle from, std::int32_t from_start, Handle to, std::int32_t to_start,
                      std::int32_t count) {
  const auto source = call.part<From>(from, from_start, count);
  const auto target = call.part<Utf16>(to, to_start, count);
  if (!source || !target) return kDeclined;
  call.in_pieces(count, sizeof(Utf16),
                 [&](std::size_t done, std::size_t size) { std::copy_n(source + done, size, target + done); });
  return 0;
}

Outcome get_chars(Call call, Handle from, std::int32_t start, std::int32_t end, Handle to, std::int32_t to_start) {
  if (start >= end) return 0;
  return start < 0 ? kDeclined : copy_to_utf16<Utf16>(call, from, start, to, to_start, end - start);
}

/// Copies whole vectors from `index` on, while all their characters fit. Each is read once, as another thread may
/// write.
template <Utf16 kLargest, std::size_t kLanes>
void narrow_vectors(const Utf16* from, Latin1* to, std::size_t count, std::size_t& index) {
  for (; index + kLanes <= count; index += kLanes) {
    const auto characters = read<Vector<Utf16, kLanes>>(from + index);
    if (bits_of(characters > kLargest)) return;
    write(to + index, __builtin_convertvector(characters, Vector<Latin1, kLanes>));
  }
}

/// Copies characters until one is too large, and says how many.
template <Utf16 kLargest>
Outcome copy_to_bytes(Call call, Handle from, std::int32_t from_start, Handle to, std::int32_t to_start,
                      std::int32_t count) {
  const auto source = call.part<Utf16>(from, from_start, count);
  const auto target = call.part<Latin1>(to, to_start, count);
  if (!source || !target) return kDeclined;
  return call.in_pieces(count, sizeof(Utf16), [&](std::size_t done, std::size_t size) {
    std::size_t index = 0;
    narrow_vectors<kLargest, 16>(source + done, target + done, size, index);
    narrow_vectors<kLargest, 4>(source + done, target + done, size, index);
    narrow_vectors<kLargest, 1>(source + done, target + done, size, index);
    return index;
  });
}

Outcome count_ascii(Call call, Handle bytes, std::int32_t start, std::int32_t count) {
  const auto text = call.part<std::int8_t>(bytes, start, count);
  if (!text) return kDeclined;
  return call.in_pieces(count, 1, [&](std::size_t done, std::size_t size) {
    const std::int8_t* first = text + done;
    return first_where<std::int8_t>(size, [&](auto at) { return at(first) < 0; });
  });
}

constexpr std::string_view kLatin1 = "java/lang/StringLatin1";
constexpr std::string_view kUtf16 = "java/lang/StringUTF16";
constexpr std::string_view kCoding = "java/lang/StringCoding";

constexpr Shortcut kStringTable[] = {
    {kLatin1, "equals", "([B[B)Z", routine<strings_equal>},
    {kLatin1, "compareTo", "([B[B)I", routine<compare_strings<Latin1, Latin1>>},
    {kLatin1, "compareToUTF16", "([B[B)I", routine<compare_strings<Latin1, Utf16>>},
    {kUtf16, "compareTo", "([B[B)I", routine<compare_strings<Utf16, Utf16>>},
    {kUtf16, "compareToLatin1", "([B[B)I", routine<compare_strings<Utf16, Latin1>>},

    {kLatin1, "indexOfChar", "([BIII)I", routine<find_character<Latin1>>},
    {kUtf16, "indexOfChar", "([BIII)I", routine<find_character<Utf16>>},
    {kLatin1, "indexOf", "([B[B)I", routine<find_whole_word<Latin1, Latin1>>},
    {kUtf16, "indexOf", "([B[B)I", routine<find_whole_word<Utf16, Utf16>>},
    {kUtf16, "indexOfLatin1", "([B[B)I", routine<find_whole_word<Utf16, Latin1>>},
    {kLatin1, "indexOf", "([BI[BII)I", routine<find_word<Latin1, Latin1>>},
    {kUtf16, "indexOf", "([BI[BII)I", routine<find_word<Utf16, Utf16>>},
    {kUtf16, "indexOfLatin1", "([BI[BII)I", routine<find_word<Utf16, Latin1>>},

    {kLatin1, "inflate", "([BI[CII)V", routine<copy_to_utf16<Latin1>>},
    {kLatin1, "inflate", "([BI[BII)V", routine<copy_to_utf16<Latin1>>},
    {kUtf16, "getChars", "([BII[CI)V", routine<get_chars>},
    {kUtf16, "compress", "([CI[BII)I", routine<copy_to_bytes<0xff>>},
    {kUtf16, "compress", "([BI[BII)I", routine<copy_to_bytes<0xff>>},
    {kCoding, "implEncodeISOArray", "([BI[BII)I", routine<copy_to_bytes<0xff>>},
    {kCoding, "implEncodeAsciiArray", "([CI[BII)I", routine<copy_to_bytes<0x7f>>},
    {"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", routine<copy_to_bytes<0xff>>},
    {kCoding, "countPositives", "([BII)I", routine<count_ascii>},
};

}  // namespace

constinit const std::span<const Shortcut> kStrings = kStringTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
