/// Vectors for the shortcuts: clang's generic ones, and the few instructions that it cannot pick by itself.
///
/// The VM is built for any x86-64. Code between MINIVM_BEGIN_AVX2 and MINIVM_END_AVX2 runs only if the table's entry
/// says that it may. A kernel that is a template over its vector's width is `always_inline`, so that
/// with_wide_vectors() can compile it again for AVX-512.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

// The compiler never picks the last three unasked.
#define MINIVM_AVX2 "avx2,bmi,bmi2,aes,pclmul,sha"
#define MINIVM_AVX512 MINIVM_AVX2 ",avx512bw,avx512vl,avx512vbmi,vaes,vpclmulqdq"
#define MINIVM_BEGIN_AVX2 _Pragma("clang attribute push(__attribute__((target(MINIVM_AVX2))), apply_to = function)")
#define MINIVM_END_AVX2 _Pragma("clang attribute pop")
/// For a lambda, which cannot have the attribute in its usual form before C++23.
#define MINIVM_INLINE __attribute__((always_inline))

namespace vm::shortcuts {

template <class T, std::size_t kLanes>
using Vector [[gnu::vector_size(kLanes * sizeof(T))]] = T;

/// The unit of AES and of carry-less multiplication, and four of them. Wide vectors go by reference, since code for
/// AVX2 and for AVX-512 would pass them differently.
using Block = Vector<long long, 2>;
using WideBlock = Vector<long long, 8>;

template <class Work>
[[gnu::target(MINIVM_AVX512), clang::min_vector_width(512), gnu::flatten]] auto with_wide_vectors(Work work) {
  return work();
}

/// Adds the carry-less product of a half of each block of `a` and a half of `b`'s. Bits 0 and 4 choose the halves.
template <int kHalves>
[[gnu::target(MINIVM_AVX2)]] void add_product(Block& sum, const Block& a, const Block& b) {
  sum ^= _mm_clmulepi64_si128(a, b, kHalves);
}
template <int kHalves>
[[gnu::target(MINIVM_AVX512)]] void add_product(WideBlock& sum, const WideBlock& a, const WideBlock& b) {
  sum ^= _mm512_clmulepi64_epi128(a, b, kHalves);
}

MINIVM_BEGIN_AVX2

/// From an address of any alignment.
template <class T>
[[gnu::always_inline]] inline T read(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
[[gnu::always_inline]] inline void write(void* address, const T& value) {
  std::memcpy(address, &value, sizeof value);
}

/// Fills each lane of `to`, taken as elements of type T, from the lane of `from` that `source(lane)` names.
template <class T, class To, class From, class Source>
[[gnu::always_inline]] inline void shuffle(To& to, const From& from, Source /*source*/) {
  const auto lanes = Vector<T, sizeof(From) / sizeof(T)>(from);
  [&]<std::size_t... kLane>(std::index_sequence<kLane...>) MINIVM_INLINE {
    to = To(__builtin_shufflevector(lanes, lanes, Source()(kLane)...));
  }(std::make_index_sequence<sizeof(To) / sizeof(T)>());
}

/// In each group of so many.
template <std::size_t kBytes, class V>
[[gnu::always_inline]] inline void reverse_bytes(V& vector) {
  shuffle<char>(vector, vector, [](std::size_t lane) { return lane ^ (kBytes - 1); });
}

template <class V>
[[gnu::always_inline]] inline void repeat(V& vector, Block block) {
  shuffle<long long>(vector, block, [](std::size_t lane) { return lane % 2; });
}

/// A bit for each byte of a comparison's result, or with fewer than 32 bytes all their bits.
template <class V>
[[gnu::always_inline]] inline std::uint64_t bits_of(V comparison) {
  if constexpr (sizeof(V) == 32) return std::uint32_t(_mm256_movemask_epi8(__m256i(comparison)));
  std::uint64_t bits = 0;
  std::memcpy(&bits, &comparison, std::min(sizeof(V), sizeof bits));
  return bits;
}

/// The first index at which `test(at)` holds, or `count`. `at(array)` gives the array's elements there, as lanes of
/// type T: as many as 32 bytes hold, or 8, or one.
template <class T, std::size_t kBytes = 32, class Test>
[[gnu::always_inline]] inline std::size_t first_where(std::size_t count, Test test) {
  constexpr std::size_t kLanes = kBytes / sizeof(T);
  if (count < kLanes) {
    if constexpr (kLanes == 1) return 0;
    if constexpr (kLanes > 1) return first_where<T, (kBytes > 8 ? 8 : sizeof(T))>(count, test);
  }
  const auto bits_at = [&](std::size_t index) {
    return bits_of(test([&]<class Element>(const Element* array) {
      return __builtin_convertvector(read<Vector<Element, kLanes>>(array + index), Vector<T, kLanes>);
    }));
  };
  constexpr std::size_t kBitsPerLane = kBytes == 32 ? sizeof(T) : 8 * sizeof(T);
  const std::size_t last = count - kLanes;
  for (std::size_t index = 0; index < last; index += kLanes)
    if (const std::uint64_t bits = bits_at(index)) return index + std::countr_zero(bits) / kBitsPerLane;
  // This may overlap the one before.
  const std::uint64_t bits = bits_at(last);
  return bits ? last + std::countr_zero(bits) / kBitsPerLane : count;
}

template <class A, class B>
[[gnu::always_inline]] inline std::size_t first_difference(const A* a, const B* b, std::size_t count) {
  using Wider = std::conditional_t<(sizeof(A) > sizeof(B)), A, B>;
  return first_where<Wider>(count, [&](auto at) { return at(a) != at(b); });
}

MINIVM_END_AVX2

}  // namespace vm::shortcuts
