/// Finds the collector that -XX:Collector names.
#pragma once

#include <string>

#include "gc/collector.h"

namespace gc {

/// Compiles and loads it if it is a file. Ends the process with a message if that fails.
const CollectorKind& chosen_collector();
/// The shared library that a file has been compiled to. Empty under a built-in collector.
const std::string& loaded_collector_library();

}  // namespace gc
