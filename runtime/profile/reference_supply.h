/// The empty WeakReferences through which samples are followed.
///
/// They are made in batches. One beside each sample would leave something alive in every page of the young generation,
/// so that none could be freed without copying. Threads: any running mutator.
#pragma once

#include <mutex>
#include <vector>

#include "gc/root_set.h"
#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace runtime {

class ReferenceSupply {
public:
  explicit ReferenceSupply(vm::Thread& thread);

  /// Null if there is no room. It may have grown old while it waited. A safepoint.
  vm::Handle take(vm::Thread& thread);
  /// A new one, if the thread's buffer has room.
  vm::Object* try_to_make(vm::Thread& thread) const;

private:
  vm::Object* set_up(vm::Thread& thread, vm::Object* memory) const;

  const vm::Class& reference_class_;
  gc::Slot& null_queue_;
  gc::RootSet roots_;
  std::mutex mutex_;  ///< never held across a safepoint
  std::vector<gc::Slot*> spare_;
};

}  // namespace runtime
