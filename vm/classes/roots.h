#pragma once

#include <memory>
#include <vector>

#include "gc/object/address.h"

namespace vm {

struct Object;
class Thread;

/// The slots outside the heap through which a class, with its code, or a loader finds its objects.
///
/// If the owner is permanent they are strong. If not they are weak, or the owner could never die, and something in the
/// heap must keep each object alive: see unloading.h.
/// Threads: any. Nothing here is a safepoint.
class Roots {
public:
  explicit Roots(bool is_permanent) : is_permanent_(is_permanent) {}
  ~Roots();
  Roots(const Roots&) = delete;

  bool is_permanent() const { return is_permanent_; }
  gc::Slot* add(Thread& thread, Object* object);

private:
  const bool is_permanent_;
  std::vector<gc::Slot*> weak_slots_;
};

/// A strong root that lasts for ever.
gc::Slot* add_permanent_root(Thread& thread, Object* object);

/// A root that keeps nothing alive, and reads as null once its object is dead.
struct RemoveWeakRoot {
  void operator()(gc::Slot* root) const;
};
using WeakRoot = std::unique_ptr<gc::Slot, RemoveWeakRoot>;
WeakRoot weak_root(Thread& thread, Object* object);

}  // namespace vm
