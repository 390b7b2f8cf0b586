#pragma once

#include <cstdint>

#include "gc/director/heap_config.h"

namespace gc {

struct PipelineKind;

/// The collector's flags, with every default worked out. settings.cpp explains each.
struct Settings {
  director::HeapConfig heap;
  support::Bytes soft_max_heap;
  std::int64_t soft_reference_ms_per_mib = 0;
  const PipelineKind* pipeline = nullptr;
  bool clear_weak_in_young = false;
  bool mark_by_page = false;
  bool pretouch = false;
  bool ignore_explicit_gc = false;
  bool verify = false;
  bool stress = false;

  static Settings from_flags();
};

}  // namespace gc
