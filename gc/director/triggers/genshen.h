/// Generational Shenandoah's growth trigger: start an old cycle when the old generation has grown by a share of what
/// the last one found live. docs/sizing.md has its versions, and where it departs from them.
#pragma once

#include "gc/director/heap_config.h"

namespace gc::director::genshen {

/// The live bytes grown by `growth`, or by `remaining_share` of the rest of the heap if that is less and not 0.
Bytes threshold(Bytes live, Bytes heap, double growth, double remaining_share);

}  // namespace gc::director::genshen
