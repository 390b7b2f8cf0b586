#include "vm/interpreter/shortcuts.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "vm/classes/loader.h"
#include "vm/execution/native_entry.h"
#include "vm/interpreter/first_call.h"
#include "vm/objects/allocation.h"

namespace vm {
namespace {

/// In elements: well under a millisecond's work.
constexpr std::int32_t kMaxShortcutLength = 1 << 17;

/// What a shortcut returns to leave the call to the bytecode. No int has these bits.
constexpr std::int64_t kDeclined = INT64_MIN;

template <auto Function>
Word shortcut_entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  const Word result = IncomingArguments(*thread, a0, a1, a2, a3).apply(Function);
  if (result != to_word(kDeclined)) return result;
  [[clang::musttail]] return run_bytecode(thread, a0, a1, a2, a3, method);
}

/// Part of an array, viewed as elements of type T. Null unless it is all there, and short enough.
template <class T>
T* part_of(Array* array, std::int32_t start, std::int64_t count) {
  if (!array || start < 0 || count < 0 || count > kMaxShortcutLength) return nullptr;
  const std::size_t size = (std::size_t(array->length) << array->klass().element_shift) / sizeof(T);
  return std::size_t(start + count) <= size ? array->elements<T>().data() + start : nullptr;
}

/// The index of the first byte that differs, or `size`.
std::size_t first_difference(const std::uint8_t* a, const std::uint8_t* b, std::size_t size) {
  std::size_t index = 0;
  while (index + sizeof(Word) <= size && std::memcmp(a + index, b + index, sizeof(Word)) == 0) index += sizeof(Word);
  return std::mismatch(a + index, a + size, b + index).first - a;
}

std::int64_t latin1_equals(Thread& /*thread*/, Array* a, Array* b) {
  if (!a || !b || a->length > kMaxShortcutLength) return kDeclined;
  return std::ranges::equal(a->elements<std::uint8_t>(), b->elements<std::uint8_t>());
}

std::int64_t latin1_compare(Thread& /*thread*/, Array* a, Array* b) {
  if (!a || !b || a->length > kMaxShortcutLength) return kDeclined;
  const auto left = a->elements<std::uint8_t>();
  const auto right = b->elements<std::uint8_t>();
  const std::size_t common = std::min(left.size(), right.size());
  const std::size_t index = first_difference(left.data(), right.data(), common);
  return index < common ? left[index] - right[index] : a->length - b->length;
}

std::int64_t latin1_find(Thread& /*thread*/, Array* text, std::int32_t wanted, std::int32_t start, std::int32_t end) {
  const auto* first = part_of<std::uint8_t>(text, start, std::int64_t{end} - start);
  if (!first || wanted < 0 || wanted > UINT8_MAX) return kDeclined;
  const auto* found = static_cast<const std::uint8_t*>(std::memchr(first, wanted, end - start));
  return found ? found - first + start : -1;
}

std::int64_t inflate_to_chars(Thread& /*thread*/, Array* from, std::int32_t from_start, Array* to,
                              std::int32_t to_start, std::int32_t count) {
  const auto* source = part_of<std::uint8_t>(from, from_start, count);
  auto* target = part_of<char16_t>(to, to_start, count);
  if (!source || !target) return kDeclined;
  std::copy_n(source, count, target);
  return 0;
}

/// Copies characters until one is not Latin-1, and says how many.
std::int64_t compress_chars(Thread& /*thread*/, Array* from, std::int32_t from_start, Array* to, std::int32_t to_start,
                            std::int32_t count) {
  const auto* source = part_of<char16_t>(from, from_start, count);
  auto* target = part_of<std::uint8_t>(to, to_start, count);
  if (!source || !target) return kDeclined;
  const char16_t* end = std::find_if(source, source + count, [](char16_t each) { return each > UINT8_MAX; });
  return std::copy(source, end, target) - target;
}

std::int64_t count_ascii(Thread& /*thread*/, Array* bytes, std::int32_t start, std::int32_t count) {
  const auto* first = part_of<std::int8_t>(bytes, start, count);
  if (!first) return kDeclined;
  return std::find_if(first, first + count, [](std::int8_t each) { return each < 0; }) - first;
}

std::int64_t hash_latin1(Thread& /*thread*/, std::uint32_t hash, Array* bytes, std::int32_t start, std::int32_t count) {
  constexpr std::uint32_t kMultiplier = 31;
  const auto* first = part_of<std::uint8_t>(bytes, start, count);
  if (!first) return kDeclined;
  for (const std::uint8_t each : std::span(first, count)) hash = hash * kMultiplier + each;
  return hash;
}

/// Addresses are Unsafe's, and the caller has checked them. Without a difference, the complement of the number of
/// elements left to compare.
std::int64_t find_mismatch(Thread& /*thread*/, Word a, Word a_offset, Word b, Word b_offset, std::int32_t count,
                           std::int32_t shift) {
  // Memory outside the heap may fault, and only Unsafe recovers from that.
  if (a == 0 || b == 0 || count < 0 || count > kMaxShortcutLength) return kDeclined;
  const std::size_t size = std::size_t(count) << shift;
  const std::size_t index =
      first_difference(from_word<std::uint8_t*>(a + a_offset), from_word<std::uint8_t*>(b + b_offset), size);
  return index < size ? std::int64_t(index >> shift) : ~0;
}

double square_root(Thread& /*thread*/, double value) { return std::sqrt(value); }

/// The library makes each of these a full fence.
void acquire_and_release(Thread& /*thread*/) { std::atomic_thread_fence(std::memory_order_acq_rel); }

Word construct_object(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  if (!from_word<Object*>(a0)->klass().has_finalizer) return 0;
  [[clang::musttail]] return native_entry<register_finalizer>(thread, a0, a1, a2, a3, method);
}

struct Shortcut {
  std::string_view holder, name, descriptor;
  Entry entry;
};

constexpr Shortcut kShortcuts[] = {
    {"java/lang/StringLatin1", "equals", "([B[B)Z", shortcut_entry<latin1_equals>},
    {"java/lang/StringLatin1", "compareTo", "([B[B)I", shortcut_entry<latin1_compare>},
    {"java/lang/StringLatin1", "indexOfChar", "([BIII)I", shortcut_entry<latin1_find>},
    {"java/lang/StringLatin1", "inflate", "([BI[CII)V", shortcut_entry<inflate_to_chars>},
    {"java/lang/StringUTF16", "compress", "([CI[BII)I", shortcut_entry<compress_chars>},
    {"java/lang/StringCoding", "countPositives", "([BII)I", shortcut_entry<count_ascii>},
    {"jdk/internal/util/ArraysSupport", "unsignedHashCode", "(I[BII)I", shortcut_entry<hash_latin1>},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
     shortcut_entry<find_mismatch>},
    {"java/lang/StrictMath", "sqrt", "(D)D", leaf_entry<square_root>},
    {"jdk/internal/misc/Unsafe", "loadFence", "()V", leaf_entry<acquire_and_release>},
    {"jdk/internal/misc/Unsafe", "storeFence", "()V", leaf_entry<acquire_and_release>},
};

}  // namespace

bool is_object_constructor(const Method& method) { return !method.holder->super && method.is_constructor(); }

Entry find_shortcut(const Method& method) {
  if (is_object_constructor(method)) return construct_object;
  for (const Shortcut& each : kShortcuts)
    if (each.name == method.name && each.holder == method.holder->name && each.descriptor == method.descriptor)
      return method.holder->loader->is_boot() ? each.entry : nullptr;
  return nullptr;
}

}  // namespace vm
