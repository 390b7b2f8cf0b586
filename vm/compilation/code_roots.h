/// The objects that one piece of optimised code needs, for as long as it is in use or has frames and no longer.
///
/// They are the elements of one array. A class holds that while the code is in use, and each frame does as it holds a
/// class. So the array dies when the code can never run again, and that is how the VM knows to free it.
#pragma once

#include <span>
#include <vector>

#include "vm/classes/unloading.h"

namespace vm {

class CodeRoots {
public:
  /// Holds the objects, and `keeper` holds them in turn. A safepoint, which may throw OutOfMemoryError.
  void hold(Thread& thread, Class& keeper, std::vector<Handle> objects);
  /// A slot through which the code can read one of them.
  gc::Slot* slot_for(Thread& thread, Object* object) { return slots_.add(thread, object); }
  /// From now on only frames hold them.
  void let_go(Thread& thread);

  /// A weak root for the array.
  gc::Slot& array() const { return *array_; }

private:
  Roots slots_{false};
  WeakRoot array_;
  // How a permanent keeper holds the array, and how any other does: in an array of one that it retains.
  gc::Slot* strong_root_ = nullptr;
  WeakRoot box_;
};

}  // namespace vm
