/// .NET's Dynamic Adaptation To Application Sizes: eden's budget follows what survives, under a ceiling that grows
/// ever more slowly with the long-lived data.
#pragma once

#include "gc/director/heap_config.h"

namespace gc::director::datas {

/// .NET's factor from survivors to budget, which rises from `least` to `most` with the share that survives.
double growth(double survival, double least, double most);
/// `conserve_memory` is GCConserveMemory.
Bytes ceiling(Bytes stable_size, int conserve_memory);
/// `cost` is the percentage of the time that collection takes.
Bytes eden_budget(Bytes for_survivors, Bytes ceiling, Bytes previous, double cost);

}  // namespace gc::director::datas
