#include "gc/director/collector_flags.h"

namespace gc::director {

std::string collector_name() { return kDefaultCollector; }

}  // namespace gc::director
