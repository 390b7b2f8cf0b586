/// Finds the collector that -XX:Collector names.
#pragma once

#include "gc/collector.h"

namespace gc {

/// Compiles and loads it if it is a file. Ends the process with a message if that fails.
const CollectorKind& chosen_collector();

}  // namespace gc
