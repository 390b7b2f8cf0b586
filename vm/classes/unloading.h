/// When a class dies, and what is freed then.
///
/// The classes of the three built-in loaders are permanent, except for hidden ones that are not tied to their loader.
/// Any other class lives exactly as long as its mirror, and a loader as long as its ClassLoader. So that the collector
/// can judge them like any object, all that needs a class leads to its mirror:
///
///   an instance           through gc::Shape::keeper
///   a frame               through visit_roots()
///   a loader              retains each class that it has defined or been asked for
///   a class               retains its array class, its nest host, and whatever its constant pool has resolved to
///   a backtrace           holds the mirrors of its methods
///   compiled code         holds all that it uses: see code_roots.h
///
/// A mirror leads to its loader through Class.classLoader. The interpreter's profiles alone name classes without
/// keeping them, so they are purged first.
#pragma once

#include <cstdint>

#include "vm/classes/loader.h"

namespace vm {

/// Keeps an object or a class alive for as long as the owner is. Unless that is permanent, these are safepoints and may
/// throw OutOfMemoryError.
void retain(Thread& thread, Class& owner, Handle object);
void retain(Thread& thread, Class& owner, const Class& other);
void retain(Thread& thread, Loader& owner, Handle object);
void retain(Thread& thread, Loader& owner, const Class& klass);
/// The same, with a slot through which the class's code can read it.
gc::Slot* add_root(Thread& thread, Class& owner, Handle object);

/// Whether `klass` is sure to be alive for as long as `other` is. Both are alive now.
bool outlives(Thread& thread, const Class& klass, const Class& other);

/// From now on the class or loader is freed when its object dies. Neither is a safepoint.
void register_class(Class::Owner klass);
void register_loader(Loader& loader);

/// Call before defining a class that can be unloaded. Asks for a collection if such classes have piled up, since the
/// director sees only the heap, where a dead class is small. It waits for the previous one first, or a program could
/// define classes faster than they are freed. A safepoint.
void collect_if_classes_piled_up(Thread& thread);

/// Memory for a class that `loader` defines from `file`, which is null for an array class. If there is none, or the
/// class would pass -XX:MaxMetaspaceSize, it collects and then throws OutOfMemoryError.
Class::Owner new_class(Thread& thread, const Loader& loader, const classfile::ClassFile* file,
                       std::size_t vtable_capacity, bool is_permanent);

/// Frees those whose objects have died. On a collector thread, after it has cleared the weak roots.
void unload_dead_classes();

struct ClassCounts {
  std::uint64_t loaded = 0;  ///< ever, not counting arrays and primitives
  std::uint64_t unloaded = 0;
  std::size_t metadata_bytes = 0;  ///< an estimate, for those that are loaded now
};
ClassCounts class_counts();

}  // namespace vm
