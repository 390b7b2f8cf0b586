/// The reachable heap at one instant, found in the same way under every collector.
///
/// The program is paused, and the walk reads slots through the barriers, as a mutator would between two safepoints. So
/// a concurrent cycle may be in any phase, and may go on meanwhile: it needs a pause or a handshake to move an object
/// that a barrier has given out. Nothing is allocated in the heap, and no weakly held object is kept alive.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/heap_dump/object_set.h"
#include "support/function_ref.h"
#include "vm/classes/class.h"
#include "vm/execution/stack_walk.h"

namespace runtime {

class HeapSnapshot {
public:
  enum class RootKind : std::uint8_t { permanent_class, jni_global, thread, frame, handle, other };
  struct Root {
    vm::Object* object;
    RootKind kind;
    std::uint32_t stack = 0;  ///< an index into stacks(), for a thread, a frame or a handle
    std::uint32_t depth = 0;  ///< an index into that stack, for a frame
  };
  using Stack = std::vector<vm::Activation>;

  /// A safepoint. The program stays paused while `use` runs, which must not reach one, or throw.
  static void take(vm::Thread& thread, support::FunctionRef<void(const HeapSnapshot&)> use);

  const std::vector<Root>& roots() const { return roots_; }
  /// Of the platform threads and the mounted virtual ones. An unmounted one's references are in the heap: see fiber.h.
  const std::vector<Stack>& stacks() const { return stacks_; }
  /// All that a path of any strength leads to, mirrors too.
  const ObjectSet& objects() const { return objects_; }
  /// The classes of those mirrors.
  const std::vector<const vm::Class*>& classes() const { return classes_; }

  /// What a field or element of one of the objects refers to. That is null, or one of them too.
  vm::Object* read(vm::Object* object, std::size_t offset) const;
  vm::Object* mirror(const vm::Class& klass) const;

private:
  explicit HeapSnapshot(vm::Thread& thread);

  void find_table_roots();
  void find_thread_roots(vm::Thread& active);
  void find_stack_roots(vm::Thread& stack, bool has_thread);
  void add_root(Root root);
  void reach(vm::Object* object);
  void scan(vm::Object* object);

  vm::Thread& thread_;
  std::vector<Root> roots_;
  std::vector<Stack> stacks_;
  ObjectSet objects_;
  std::vector<const vm::Class*> classes_;
  std::vector<vm::Object*> unscanned_;
};

/// In a pause. A thread that has been stopped since an earlier one still has the addresses from before it.
void bring_up_to_date(vm::Thread& active);

inline bool is_mirror(const vm::Object* object) { return object->klass().kind == gc::ShapeKind::self_describing; }

}  // namespace runtime
