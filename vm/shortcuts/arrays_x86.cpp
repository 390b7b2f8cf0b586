/// What Arrays, String and the buffers use to compare and to hash primitive arrays.
#include <array>

#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

/// Addresses are Unsafe's, and the caller has checked them. Without a difference, the complement of the number of
/// elements left to compare.
Outcome find_mismatch(Call call, Handle a, std::size_t a_offset, Handle b, std::size_t b_offset, std::int32_t count,
                      std::int32_t shift) {
  const std::size_t bytes = std::size_t(std::max(count, 0)) << shift;
  const bool is_in_heap = a && b;
  if (!call.may_take(bytes) || !(is_in_heap || call.may_poll)) return kDeclined;
  const Part<std::uint8_t> left(a, a_offset);
  const Part<std::uint8_t> right(b, b_offset);
  const auto compare = [&](std::size_t done, std::size_t size) {
    return first_difference(left + done, right + done, size);
  };
  const std::size_t index = is_in_heap ? call.in_pieces(bytes, 1, compare) : call.in_raw_pieces(bytes, compare);
  return index < bytes ? Outcome(index >> shift) : ~0;
}

/// 31 to the power of `kCount`, and then of each lower number down to 0.
template <std::size_t kCount>
constexpr auto kHashPowers = [] {
  std::array<std::uint32_t, kCount + 1> powers{};
  powers.back() = 1;
  for (std::size_t index = kCount; index-- > 0;) powers[index] = 31 * powers[index + 1];
  return powers;
}();

/// Each lane hashes every `kLanes`th element. Leaves the elements that fill no vector.
template <std::size_t kLanes, class T>
void hash_vectors(std::uint32_t& hash, const T*& elements, const T* end) {
  if (std::size_t(end - elements) < kLanes) return;
  using Hashes = Vector<std::uint32_t, kLanes>;
  Hashes hashes{};
  for (; std::size_t(end - elements) >= kLanes; elements += kLanes) {
    Vector<T, kLanes> next;
    std::memcpy(&next, elements, sizeof next);
    hashes = hashes * kHashPowers<kLanes>[0] + __builtin_convertvector(next, Hashes);
    hash *= kHashPowers<kLanes>[0];
  }
  Hashes weights;
  std::memcpy(&weights, &kHashPowers<kLanes>[1], sizeof weights);
  hash += __builtin_reduce_add(hashes * weights);
}

template <class T>
[[gnu::always_inline]] inline Outcome hash_part(Call call, Handle array, std::int32_t start, std::int32_t count,
                                                std::uint32_t hash) {
  const auto elements = call.part<T>(array, start, count);
  if (!elements) return kDeclined;
  call.in_pieces(count, sizeof(T), [&](std::size_t done, std::size_t size) {
    const T* next = elements + done;
    const T* end = next + size;
    hash_vectors<32>(hash, next, end);
    hash_vectors<8>(hash, next, end);
#pragma clang loop vectorize(disable) unroll(disable)
    for (; next != end; ++next) hash = 31 * hash + *next;
  });
  return hash;
}

/// The type has the codes of the `newarray` instruction, where boolean stands for unsigned bytes.
Outcome hash_elements(Call call, Handle array, std::int32_t start, std::int32_t count, std::uint32_t hash,
                      std::int32_t type) {
  enum { kBoolean = 4, kChar = 5, kByte = 8, kShort = 9, kInt = 10 };
  switch (type) {
    case kBoolean: return hash_part<std::uint8_t>(call, array, start, count, hash);
    case kChar: return hash_part<std::uint16_t>(call, array, start, count, hash);
    case kByte: return hash_part<std::int8_t>(call, array, start, count, hash);
    case kShort: return hash_part<std::int16_t>(call, array, start, count, hash);
    case kInt: return hash_part<std::int32_t>(call, array, start, count, hash);
    default: return kDeclined;
  }
}

constexpr std::string_view kArraysSupport = "jdk/internal/util/ArraysSupport";

constexpr Shortcut kArrayTable[] = {
    {kArraysSupport, "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", routine<find_mismatch>},
    {kArraysSupport, "vectorizedHashCode", "(Ljava/lang/Object;IIII)I", routine<hash_elements>},
};

}  // namespace

constinit const std::span<const Shortcut> kArrays = kArrayTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
