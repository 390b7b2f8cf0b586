#include "gc/loading/choice.h"

namespace gc {

const CollectorKind& chosen_collector() { return *CollectorKind::latest(); }

}  // namespace gc
