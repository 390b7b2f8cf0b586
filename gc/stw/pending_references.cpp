#include "gc/stw/pending_references.h"

#include "gc/barriers/barriers.h"
#include "gc/object/slots.h"

namespace gc {

void PendingReferences::add(Address reference, std::uint32_t link_offset) {
  const std::lock_guard lock(mutex_);
  if (references_.empty()) added_.notify_all();
  references_.push_back(reference);
  link_offset_ = link_offset;
}

bool PendingReferences::is_empty() const {
  const std::lock_guard lock(mutex_);
  return references_.empty();
}

void PendingReferences::wait() {
  std::unique_lock lock(mutex_);
  added_.wait(lock, [&] { return !references_.empty(); });
}

Address PendingReferences::take(Mutator& mutator) {
  constexpr int kMostAtOnce = 1 << 16;
  const std::lock_guard lock(mutex_);
  Address head = Address::null;
  for (int count = 0; count < kMostAtOnce && !references_.empty(); ++count, references_.pop_back()) {
    store(mutator, slot_at(references_.back(), link_offset_), head);
    head = references_.back();
  }
  if (references_.empty()) references_.shrink_to_fit();
  return head;
}

}  // namespace gc
