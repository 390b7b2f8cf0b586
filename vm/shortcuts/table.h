/// Shortcuts: C++ in place of methods of the class library, for every tier. See docs/intrinsics.md.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "vm/classes/members.h"

namespace vm {

/// What a shortcut needs of the processor. Each from `aes` on includes `avx2`.
enum class Extension : std::uint8_t { none, avx2, aes, sha, avx512 };
/// Whether the processor has it, and -XX:Intrinsics allows it.
bool may_use(Extension extension);

/// What a shortcut gives, before it has had any effect, to leave the call to somebody else. No int has these bits.
inline constexpr std::int64_t kDeclined = INT64_MIN;

struct Shortcut {
  std::string_view holder, name, descriptor;
  struct Code {
    /// Goes on to the library's own code if the shortcut declines.
    Entry entry;
    /// Gives a function for optimised code, which takes the Thread and the arguments in their own types, and is no
    /// safepoint.
    void* (*find_leaf)();
    /// If so, the leaf gives a long: kDeclined, when the caller must make an ordinary call, or else the result.
    bool may_decline = false;
  } code;
  Extension needs = Extension::avx2;
};

/// Null for most methods.
const Shortcut* find_shortcut(const Method& method);

namespace shortcuts {

// One table for each file.
extern const std::span<const Shortcut> kAes, kArrays, kBase64, kBigIntegers, kChaCha, kChecksums, kDigests, kGhash,
    kScalars, kSorting, kStrings;

}  // namespace shortcuts
}  // namespace vm
