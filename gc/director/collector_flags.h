/// Which collector the flags choose. The director needs to know, since one that stops the world takes no policy.
#pragma once

#include <string>

#include "support/flag.h"

namespace gc::director {

inline constexpr const char* kDefaultCollector = "concurrent";
/// The only policy that the others take.
inline constexpr const char* kPolicyOfStoppedWorld = "when-full";

/// A built-in's name, or the path of a C++ file.
std::string collector_name();
inline bool collector_stops_the_world() { return collector_name() != kDefaultCollector; }
/// Whether the flag says when or how the concurrent collector works.
bool is_concurrent_only(const support::FlagBase& flag);

}  // namespace gc::director
