/// Locks and identity hashes share the upper half of an object's header:
///
///   [ hash : 30                        ][ 00 ]  unlocked; a hash of 0 means none yet
///   [ owner : 22 ][ h : 1 ][ depth : 7 ][ 01 ]  thin: locked depth + 1 times, with no contention
///   [ monitor : 30                     ][ 10 ]  inflated: a Monitor holds both, for as long as anyone uses it
///
/// With `h`, a thin lock has displaced a hash, which waits in the owner's one place for that: see monitor_table.h.
///
/// A lock word changes by sequentially consistent operations, which cost no more than acquire or release on x86.
#pragma once

#include <cstdint>

namespace vm {

inline constexpr std::uint32_t kLockStateBits = 2;
inline constexpr std::uint32_t kLockStateMask = 3;
inline constexpr std::uint32_t kUnlocked = 0;
inline constexpr std::uint32_t kThin = 1;
inline constexpr std::uint32_t kInflated = 2;
inline constexpr std::uint32_t kLockOwnerShift = 10;
inline constexpr std::uint32_t kLockDepthUnit = 1 << kLockStateBits;
inline constexpr std::uint32_t kHashIsDisplaced = 1 << (kLockOwnerShift - 1);
inline constexpr std::uint32_t kLockDepthMask = kHashIsDisplaced - kLockDepthUnit;

constexpr std::uint32_t lock_state(std::uint32_t word) { return word & kLockStateMask; }
/// The hash, or the monitor's index.
constexpr std::uint32_t lock_payload(std::uint32_t word) { return word >> kLockStateBits; }
/// A thread's lock token, if the word is thin.
constexpr std::uint32_t thin_owner(std::uint32_t word) { return word & ~(kLockDepthMask | kHashIsDisplaced); }

}  // namespace vm
