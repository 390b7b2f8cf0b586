#pragma once

#include <cstdint>

#include "gc/object/address.h"

namespace gc {

/// Where the class library keeps what reference processing needs.
struct ReferenceLayout {
  std::uint32_t referent_offset;
  std::uint32_t queue_offset;
  std::uint32_t next_offset;
  std::uint32_t discovered_offset;
  std::uint32_t timestamp_offset;  ///< of SoftReference.timestamp
  Slot* null_queue;                ///< a root that holds ReferenceQueue.NULL_QUEUE
  Slot* clock_holder;              ///< a root that holds the object in which SoftReference.clock lives
  std::uint32_t clock_offset;
};

}  // namespace gc
