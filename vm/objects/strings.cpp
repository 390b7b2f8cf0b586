#include "vm/objects/strings.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "gc/root_set.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/vm.h"

namespace vm {
namespace {

enum Coder : std::int8_t { kLatin1, kUtf16 };

LibraryField<Object*> string_value{"java/lang/String", "value"};
LibraryField<Coder> string_coder{"java/lang/String", "coder"};

/// No library decodes modified UTF-8, with its two-byte zero and its lone surrogates.
std::u16string decode(std::string_view text) {
  constexpr char32_t kReplacement = 0xfffd;
  std::u16string units;
  units.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<std::uint8_t>(text[at++]);
    const int length = std::countl_one(lead);
    char32_t code = lead & (0x7f >> length);
    int missing = std::max(length - 1, 0);
    for (; missing > 0 && at < text.size() && (text[at] & 0xc0) == 0x80; --missing)
      code = code << 6 | (text[at++] & 0x3f);
    if (length == 1 || length > 4 || missing > 0 || code > 0x10ffff) code = kReplacement;
    if (code > 0xffff) {
      units += static_cast<char16_t>(0xd800 + ((code - 0x10000) >> 10));
      code = 0xdc00 + (code & 0x3ff);
    }
    units += static_cast<char16_t>(code);
  }
  return units;
}

/// Weak roots, by the hash of their strings' text.
class InternTable {
public:
  /// The interned string with this text. If there is none, `candidate` becomes it, unless that is null.
  Object* find_or_add(Thread& thread, std::u16string_view text, Object* candidate) {
    const std::size_t hash = std::hash<std::u16string_view>()(text);
    const std::lock_guard lock(mutex_);
    for (auto [entry, end] = slots_.equal_range(hash); entry != end; ++entry) {
      Object* string = load(thread, *entry->second);
      if (string && to_utf16(thread, string) == text) return string;
    }
    if (candidate) slots_.emplace(hash, roots_.add(thread, address_of(candidate)));
    return candidate;
  }

  void purge() {
    const std::lock_guard lock(mutex_);
    std::erase_if(slots_, [this](const auto& entry) {
      const bool is_dead = gc::is_null(*entry.second);
      if (is_dead) roots_.remove_weak(entry.second);
      return is_dead;
    });
  }

private:
  std::mutex mutex_;
  gc::RootSet roots_{heap(), "interned strings", gc::Strength::final_or_phantom};
  std::unordered_multimap<std::size_t, gc::Slot*> slots_;
};

InternTable& interned() {
  static auto& table = *new InternTable;
  return table;
}

}  // namespace

Handle new_string(Thread& thread, std::string_view text) { return new_string(thread, decode(text)); }

Handle new_string(Thread& thread, std::u16string_view text) {
  // String.equals compares coders first, so the narrow one must be used whenever it fits.
  const Coder coder = std::ranges::all_of(text, [](char16_t unit) { return unit <= 0xff; }) ? kLatin1 : kUtf16;
  const Handle value = new_array(thread, classfile::Type::byte, static_cast<std::int32_t>(text.size() << coder));
  std::uint8_t* bytes = value.array()->elements<std::uint8_t>().data();
  if (coder == kLatin1) {
    std::ranges::copy(text, bytes);
  } else {
    std::ranges::copy(text, reinterpret_cast<char16_t*>(bytes));
  }
  const Handle string = new_instance(thread, string_class.loaded(thread));
  string_value.set(thread, string, value);
  string_coder.set(string, coder);
  return string;
}

std::int32_t string_length(Thread& thread, Ref string) {
  return static_cast<Array*>(string_value.get(thread, string))->length >> string_coder.get(string);
}

std::u16string to_utf16(Thread& thread, Ref string) {
  return to_utf16(thread, string, 0, string_length(thread, string));
}

std::u16string to_utf16(Thread& thread, Ref string, std::size_t start, std::size_t length) {
  const std::uint8_t* bytes = static_cast<Array*>(string_value.get(thread, string))->elements<std::uint8_t>().data();
  if (string_coder.get(string) == kLatin1) return {bytes + start, bytes + start + length};
  return {reinterpret_cast<const char16_t*>(bytes) + start, length};
}

std::string to_utf8(Thread& thread, Ref string) { return to_utf8(to_utf16(thread, string)); }

std::string to_utf8(std::u16string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char16_t unit : text) {
    if (unit != 0 && unit < 0x80) {
      bytes += static_cast<char>(unit);
      continue;
    }
    if (unit < 0x800) {
      bytes += static_cast<char>(0xc0 | unit >> 6);
    } else {
      bytes += static_cast<char>(0xe0 | unit >> 12);
      bytes += static_cast<char>(0x80 | (unit >> 6 & 0x3f));
    }
    bytes += static_cast<char>(0x80 | (unit & 0x3f));
  }
  return bytes;
}

Handle intern(Thread& thread, Handle string) {
  return {thread, interned().find_or_add(thread, to_utf16(thread, string), *string)};
}

Handle intern(Thread& thread, std::string_view text) {
  const std::u16string units = decode(text);
  if (Object* known = interned().find_or_add(thread, units, nullptr)) return {thread, known};
  const Handle fresh = new_string(thread, units);
  return {thread, interned().find_or_add(thread, units, *fresh)};
}

void purge_interned_strings() { interned().purge(); }

}  // namespace vm
