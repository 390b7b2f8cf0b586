#pragma once

#include "gc/collectors/concurrent/references/pipeline.h"

namespace gc::concurrent {

/// The flags that only this collector has, with every default worked out. options.cpp explains each.
struct Options {
  const PipelineKind* pipeline = nullptr;
  bool clear_weak_in_young = false;
  bool mark_by_page = false;

  static Options from_flags();
};

}  // namespace gc::concurrent
