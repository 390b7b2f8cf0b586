#include "support/hotspot_flags.h"

#include <algorithm>
#include <initializer_list>

namespace support {
namespace {

/// A pattern is a name, or a prefix and a star.
using Patterns = std::initializer_list<std::string_view>;

bool matches(std::string_view name, Patterns patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1)) : name == pattern;
  });
}

}  // namespace

bool is_inert_flag(std::string_view name) {
  return matches(name, {"UnlockDiagnosticVMOptions", "UnlockExperimentalVMOptions", "ZGenerational", "UsePerfData",
                        "PerfDisableSharedMem", "DisableAttachMechanism", "SharedArchiveFile",
                        "AutoCreateSharedArchive", "UseCompressedOops", "UseCompressedClassPointers",
                        "UseCompactObjectHeaders", "OmitStackTraceInFastThrow"});
}

bool is_inert_option(std::string_view argument) {
  return matches(argument,
                 {"-server", "-client", "-Xmixed", "-Xshare:on", "-Xshare:off", "-Xshare:auto", "-Xlog:async"});
}

std::optional<std::string_view> why_not_modelled(std::string_view name) {
  if (matches(name, {"UseG1GC", "G1*", "MaxGCPauseMillis"}))
    return "G1 is not modelled, only its heuristics. The closest is -XX:HeapSizing=g1 -XX:OldTrigger=ihop";
  if (matches(name, {"UseShenandoahGC", "Shenandoah*"}))
    return "Shenandoah is not modelled. The closest is -XX:+UseZGC with -XX:OldTrigger=genshen";
  if (matches(name, {"UseSerialGC", "UseParallelGC", "UseConcMarkSweepGC", "UseEpsilonGC", "Epsilon*"}))
    return "that collector is not modelled: minivm has one, a concurrent generational one. The closest is -XX:+UseZGC";
  if (matches(name, {"NewSize", "MaxNewSize", "NewRatio", "SurvivorRatio"}))
    return "generations of fixed size are not modelled. The closest is -XX:SoftMaxHeapSize";
  if (matches(name, {"StartFlightRecording*", "FlightRecorder*"})) return "Flight Recorder is not supported. Use -Xlog";
  return std::nullopt;
}

}  // namespace support
