/// The two inner steps of the library's quicksort for ints, longs, floats and doubles, which has set NaNs and negative
/// zeros aside. Both follow Bramas, "A novel hybrid quicksort algorithm vectorized using AVX-512 on Intel Skylake".
#include <array>
#include <limits>

#include "vm/objects/allocation.h"
#include "vm/shortcuts/routine.h"

MINIVM_BEGIN_AVX2

namespace vm::shortcuts {
namespace {

template <class T>
constexpr std::size_t kKeyLanes = 32 / sizeof(T);
template <class T>
using Keys = Vector<T, kKeyLanes<T>>;

/// The library's short ranges have fewer than 450 elements.
constexpr std::size_t kMaxShortRange = 512;

template <class V>
void order(V& lower, V& upper) {
  const V least = lower < upper ? lower : upper;
  upper = lower < upper ? upper : lower;
  lower = least;
}

/// Orders each lane with the one whose number differs in these bits.
template <std::size_t kBits, class T>
void order_lanes(Keys<T>& keys) {
  Keys<T> partners;
  shuffle<T>(partners, keys, [](std::size_t lane) { return lane ^ kBits; });
  order(keys, partners);
  keys = [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
    return __builtin_shufflevector(keys, partners,
                                   (kLane & std::bit_floor(kBits) ? kLane + sizeof...(kLane) : kLane)...);
  }(std::make_index_sequence<kKeyLanes<T>>());
}

template <class T, std::size_t... kBits>
void order_lanes_by(Keys<T>& keys) {
  ((kBits < kKeyLanes<T> ? order_lanes<kBits % kKeyLanes<T>, T>(keys) : void()), ...);
}

/// Batcher's bitonic network, in the form where every comparison puts the lesser key first. So vectors beyond the end,
/// which would hold the greatest key, can be left out.
template <class T>
void sort_vectors(std::span<Keys<T>> vectors) {
  for (Keys<T>& keys : vectors) {
    order_lanes_by<T, 1, 3, 1>(keys);
    if constexpr (kKeyLanes<T> == 8) order_lanes_by<T, 7, 2, 1>(keys);
  }
  const auto reverse = [](Keys<T>& keys) {
    shuffle<T>(keys, keys, [](std::size_t lane) { return kKeyLanes<T> - 1 - lane; });
  };
  const std::size_t count = vectors.size();
  for (std::size_t run = 1; run < count; run *= 2) {
    // The loops visit the numbers that have one bit set.
    for (std::size_t upper = run; upper < count; upper = (upper + 1) | run) {
      reverse(vectors[upper]);
      order(vectors[upper ^ (2 * run - 1)], vectors[upper]);
      reverse(vectors[upper]);
    }
    for (std::size_t distance = run / 2; distance > 0; distance /= 2)
      for (std::size_t upper = distance; upper < count; upper = (upper + 1) | distance)
        order(vectors[upper - distance], vectors[upper]);
    for (Keys<T>& keys : vectors) order_lanes_by<T, 4, 2, 1>(keys);
  }
}

template <class T>
Outcome sort_short_range(Part<T> range, std::size_t count) {
  if (count > kMaxShortRange) return kDeclined;
  if (count < 2) return 0;
  using Limits = std::numeric_limits<T>;
  std::array<Keys<T>, kMaxShortRange / kKeyLanes<T>> room;
  const std::span<Keys<T>> vectors(room.data(), (count + kKeyLanes<T> - 1) / kKeyLanes<T>);
  vectors.back() = Keys<T>{} + (Limits::has_infinity ? Limits::infinity() : Limits::max());
  std::memcpy(room.data(), range.data(), count * sizeof(T));
  sort_vectors<T>(vectors);
  std::memcpy(range.data(), room.data(), count * sizeof(T));
  return 0;
}

/// For each set of lanes of 32 bits, the order that puts them first.
constexpr auto kChosenFirst = [] {
  std::array<std::array<std::uint8_t, 8>, 256> orders{};
  for (unsigned chosen = 0; chosen < orders.size(); ++chosen) {
    std::size_t place = 0;
    for (const unsigned lanes : {chosen, ~chosen})
      for (std::uint8_t lane = 0; lane < 8; ++lane)
        if (lanes >> lane & 1) orders[chosen][place++] = lane;
  }
  return orders;
}();

/// Moves the keys between `low` and `high` that pass the test to the front, and gives the index after them.
///
/// It sets keys aside from both ends. Then it reads from the end that has less room, and writes each vector to both
/// ends, where the lanes that belong at the other fall into the room.
template <class T, class Test>
std::size_t partition_keys(Call call, Part<T> array, std::size_t low, std::size_t high, Test goes_first) {
  constexpr std::size_t kLanes = kKeyLanes<T>;
  constexpr std::size_t kBatch = 4;  // vectors for each choice of an end, which the processor cannot predict
  constexpr std::size_t kStep = kBatch * kLanes;
  T* keys = array.data();
  const auto place = [&](Keys<T> vector) {
    const unsigned chosen = _mm256_movemask_ps(__m256(goes_first(vector)));
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(&kChosenFirst[chosen]));
    const __m256i arranged = _mm256_permutevar8x32_epi32(__m256i(vector), order);
    write(keys + low, arranged);
    write(keys + high - kLanes, arranged);
    const std::size_t count = std::popcount(chosen) / (sizeof(T) / 4);
    low += count;
    high -= kLanes - count;
  };

  std::array<T, 3 * kStep> aside;
  std::size_t count_aside = high - low;
  if (count_aside <= aside.size()) {
    std::copy_n(keys + low, count_aside, aside.begin());
  } else {
    count_aside = 2 * kStep + count_aside % kStep;
    std::size_t left = low + count_aside - kStep;
    std::size_t right = high - kStep;
    std::copy(keys + low, keys + left, std::copy_n(keys + right, kStep, aside.begin()));
    call.in_pieces((right - left) / kStep, kStep * sizeof(T), [&](std::size_t, std::size_t steps) MINIVM_INLINE {
      for (keys = array.data(); steps > 0; --steps) {
        const bool reads_left = left - low <= high - right;
        const auto batch = read<std::array<Keys<T>, kBatch>>(keys + (reads_left ? left : right - kStep));
        reads_left ? left += kStep : right -= kStep;
        for (const Keys<T>& vector : batch) place(vector);
      }
    });
  }
  // All that is between low and high is room now. With one vector's worth, both writes are the same.
  for (; count_aside % kLanes != 0; --count_aside) {
    const T key = keys[low] = keys[high - 1] = aside[count_aside - 1];
    goes_first(key) ? ++low : --high;
  }
  for (; count_aside > 0; count_aside -= kLanes) place(read<Keys<T>>(&aside[count_aside - kLanes]));
  return low;
}

/// With two pivots, gives the places where they end up. With one, the range of the keys that equal it.
template <class T>
std::array<std::size_t, 2> partition_range(Call call, Part<T> array, std::size_t count, std::size_t first_pivot,
                                           std::size_t second_pivot) {
  const T lesser = *(array + first_pivot);
  const T greater = *(array + second_pivot);
  const auto split = [&](std::size_t low, std::size_t high) {
    const std::size_t upper = partition_keys(call, array, low, high, [=](auto keys) { return keys <= greater; });
    return std::array{partition_keys(call, array, low, upper, [=](auto keys) { return keys < lesser; }), upper};
  };
  if (first_pivot == second_pivot) return split(0, count);

  std::swap(*(array + first_pivot), *(array + 0));
  std::swap(*(array + second_pivot), *(array + (count - 1)));
  const auto [lower, upper] = split(1, count - 1);
  std::swap(*(array + 0), *(array + (lower - 1)));
  std::swap(*(array + (count - 1)), *(array + upper));
  return {lower - 1, upper};
}

/// Calls `work` with the range, as a Part of its own type.
template <class Work>
[[gnu::always_inline]] inline Outcome with_range(Call call, Handle array, std::int32_t low, std::int32_t high,
                                                 Work work) {
  const auto as = [&]<class T>(T /*key*/) {
    const Part<T> range = call.part<T>(array, low, std::int64_t{high} - low);
    return range ? work(range) : kDeclined;
  };
  switch (array->klass().component->primitive) {
    case classfile::Type::int_: return as(std::int32_t());
    case classfile::Type::long_: return as(std::int64_t());
    case classfile::Type::float_: return as(float());
    case classfile::Type::double_: return as(double());
    default: return kDeclined;
  }
}

Outcome sort_short(Call call, Handle /*type*/, Handle array, std::int64_t /*offset*/, std::int32_t low,
                   std::int32_t high) {
  return with_range(call, array, low, high, [&](auto range) { return sort_short_range(range, high - low); });
}

Outcome partition(Call call, Handle /*type*/, Handle array, std::int64_t /*offset*/, std::int32_t low,
                  std::int32_t high, std::int32_t first_pivot, std::int32_t second_pivot) {
  if (!call.may_poll) return kDeclined;  // it allocates
  return with_range(call, array, low, high, [&](auto range) {
    const auto places = partition_range(call, range, high - low, first_pivot - low, second_pivot - low);
    const Handle result = new_array(call.thread, classfile::Type::int_, places.size());
    for (const std::size_t index : {0, 1}) result.array()->elements<std::int32_t>()[index] = low + places[index];
    return Outcome(to_word(*result));
  });
}

constexpr std::string_view kQuicksort = "java/util/DualPivotQuicksort";

constexpr Shortcut kSortingTable[] = {
    {kQuicksort, "sort", "(Ljava/lang/Class;Ljava/lang/Object;JIILjava/util/DualPivotQuicksort$SortOperation;)V",
     routine<sort_short>},
    {kQuicksort, "partition",
     "(Ljava/lang/Class;Ljava/lang/Object;JIIIILjava/util/DualPivotQuicksort$PartitionOperation;)[I",
     routine<partition>},
};

}  // namespace

constinit const std::span<const Shortcut> kSorting = kSortingTable;

}  // namespace vm::shortcuts

MINIVM_END_AVX2
