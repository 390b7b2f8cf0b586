/// Everything outside the heap that holds objects, by kind and by name.
///
/// Threads: the collector's, in a pause.
#pragma once

#include "gc/binding.h"
#include "gc/object/edge.h"
#include "gc/object/root_table.h"
#include "gc/stw/pending_references.h"

namespace gc {

class Roots {
public:
  using Visit = support::FunctionRef<void(Edge)>;

  /// What holds an edge. Cheap to keep, and good for as long as the pause lasts.
  struct Holder {
    const Mutator* mutator = nullptr;
    const RootTable::Set* set = nullptr;

    friend bool operator==(Holder, Holder) = default;
  };

  Roots(Binding& binding, RootTable& table, unsigned shift) : shift(shift), binding_(binding), table_(table) {}

  /// Keeps the sets as they are until the result goes. The three that follow give only edges that are not null.
  [[nodiscard]] std::unique_lock<std::mutex> freeze();
  void for_each_strong(Visit visit);
  void for_each_weak(Visit visit);
  /// The weak roots that frames keep alive. One may come many times.
  void for_each_stack_keeper(Visit visit);

  /// Of the edge that is being visited.
  Holder holder() const { return holder_; }
  std::string name_of(Holder holder) const;

  /// Tells the VM, after the pause, that it may purge its tables.
  void weak_ones_cleared();

  const unsigned shift;
  PendingReferences pending;

private:
  void for_each_in_table(bool is_weak, Visit visit);

  Binding& binding_;
  RootTable& table_;
  std::vector<RootTable::Block*> blocks_;
  Holder holder_;
};

}  // namespace gc
