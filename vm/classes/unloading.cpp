#include "vm/classes/unloading.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "support/flag.h"
#include "support/log.h"
#include "vm/classes/constraints.h"
#include "vm/classes/loading.h"
#include "vm/classes/low_memory.h"
#include "vm/execution/exceptions.h"
#include "vm/interpreter/method_code.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/threads/safepoints.h"
#include "vm/vm.h"

namespace vm {
namespace {

using support::Bytes;

support::Flag<Bytes> metaspace_size{
    "MetaspaceSize", Bytes{16 << 20},
    "Collect when the classes that could be unloaded have grown by this much, and doubled"};

support::Flag<Bytes> max_metaspace_size{"MaxMetaspaceSize", Bytes{0},
                                        "Throw OutOfMemoryError when classes would take more than this on HotSpot, the "
                                        "boot loader's aside; 0 means no limit"};

/// Of about 1 GiB. The rest lets a program that has run out still call methods for the first time, and so recover.
constexpr std::size_t kLowMemoryForClasses = std::size_t{896} << 20;

const support::Log unload_log{"class", "unload"};

LibraryField<Object*> retained_by_class{"java/lang/Class", "vmretained"};
LibraryField<Object*> retained_by_loader{"java/lang/ClassLoader", "vmretained"};

/// Puts an object at the front of a list of pairs.
void push_retained(Thread& thread, LibraryField<Object*>& list, Handle owner, Handle object) {
  const Handle pair = new_array(thread, array_class_of(thread, object_class.loaded(thread)), 2);
  set_element(thread, pair, 0, object);
  // The rest of the list is on our stack until it is linked again, with no safepoint between.
  set_element(thread, pair, 1, object_at(gc::exchange(thread, list.slot(owner), address_of(*pair))));
}

/// Parsed, linked and translated, a class takes a few times the size of its file.
std::size_t metadata_size(const Class& klass) {
  constexpr std::size_t kBytesPerPoolEntry = 96;
  constexpr std::size_t kBytesPerBytecode = 24;
  std::size_t size = 2 * sizeof(Class) + klass.resolved.size() * kBytesPerPoolEntry;
  for (const Method& method : klass.methods)
    size += 3 * sizeof(Method) + (method.info->code ? method.info->code->bytes.size() * kBytesPerBytecode : 0);
  return size;
}

/// Roughly what HotSpot needs for a class, since limits are chosen for that. It maps most of the boot loader's from an
/// archive, where they do not count.
std::size_t charge_for(const Loader& loader, const classfile::ClassFile* file) {
  constexpr std::size_t kBytesPerClass = 1024;
  constexpr std::size_t kBytesPerPoolEntry = 12;
  constexpr std::size_t kBytesPerMethod = 144;
  if (!file || loader.is_boot()) return 0;
  std::size_t size = kBytesPerClass + file->pool.size() * kBytesPerPoolEntry;
  for (const classfile::MethodInfo& method : file->methods)
    size += kBytesPerMethod + (method.code ? method.code->bytes.size() : 0);
  return size;
}

struct Registry {
  std::mutex mutex;
  std::vector<Class*> permanent_classes;
  std::vector<Class*> mortal_classes;
  std::vector<Loader*> loaders;

  ClassCounts counts;
  std::size_t charged_bytes = 0;
  std::size_t mortal_bytes = 0;
  /// Of those, the ones defined since a collection was last asked for. They survive it whether they are used or not.
  std::size_t new_bytes = 0;
  /// The others that the last unloading left.
  std::size_t surviving_bytes = 0;

  bool has_piled_up() const { return new_bytes >= std::max<std::size_t>(metaspace_size->count(), surviving_bytes); }
};

Registry& registry() {
  static auto& registry = *new Registry;
  return registry;
}

bool has_died(const Class* klass) { return gc::is_null(*klass->mirror); }
bool has_died(const Loader* loader) { return !loader->is_permanent() && gc::is_null(loader->root()); }

template <class T>
std::vector<T*> take_dead(std::vector<T*>& all) {
  const auto dead = std::ranges::partition(all, [](const T* each) { return !has_died(each); });
  std::vector<T*> taken(dead.begin(), dead.end());
  all.erase(dead.begin(), dead.end());
  return taken;
}

void purge_profiles(const std::vector<Class*>& survivors, const std::vector<Class*>& dead) {
  std::unordered_set<std::uint32_t> dead_words;
  for (const Class* klass : dead) dead_words.insert(klass->word());
  for (Class* klass : survivors)
    for (Method& method : klass->methods)
      if (MethodCode* code = method.code)
        code->forget_classes([&](std::uint32_t word) { return dead_words.contains(word); });
}

}  // namespace

void retain(Thread& thread, Class& owner, Handle object) {
  if (owner.is_permanent()) {
    add_permanent_root(thread, *object);
  } else {
    const HandleScope scope(thread);
    push_retained(thread, retained_by_class, mirror_handle(thread, owner), object);
  }
}

void retain(Thread& thread, Class& owner, const Class& other) {
  if (!outlives(thread, other, owner)) retain(thread, owner, mirror_handle(thread, other));
}

void retain(Thread& thread, Loader& owner, Handle object) {
  if (owner.is_permanent()) {
    add_permanent_root(thread, *object);
  } else {
    const HandleScope scope(thread);
    push_retained(thread, retained_by_loader, Handle(thread, owner.object(thread)), object);
  }
}

void retain(Thread& thread, Loader& owner, const Class& klass) {
  if (!klass.is_permanent()) retain(thread, owner, mirror_handle(thread, klass));
}

gc::Slot* add_root(Thread& thread, Class& owner, Handle object) {
  if (!owner.is_permanent() && object) retain(thread, owner, object);
  return owner.roots.add(thread, *object);
}

bool outlives(Thread& thread, const Class& klass, const Class& other) {
  if (klass.is_permanent() || &klass == &other) return true;
  // An array class is not with its loader until its component retains it.
  if (!klass.is_tied_to_loader || klass.component) return false;
  return klass.loader->is_at_or_above(thread, *other.loader) || other.loader->find_loaded(klass.name) == &klass;
}

void register_class(Class::Owner owner) {
  Class& klass = *owner.release();
  Registry& all = registry();
  const std::size_t size = metadata_size(klass);
  const std::lock_guard lock(all.mutex);
  all.counts.loaded += klass.file != nullptr;
  all.counts.metadata_bytes += size;
  all.charged_bytes += charge_for(*klass.loader, klass.file.get());
  if (klass.is_permanent()) return all.permanent_classes.push_back(&klass);

  all.mortal_classes.push_back(&klass);
  all.mortal_bytes += size;
  all.new_bytes += size;
}

void register_loader(Loader& loader) {
  const std::lock_guard lock(registry().mutex);
  registry().loaders.push_back(&loader);
}

void collect_if_classes_piled_up(Thread& thread) {
  Registry& all = registry();
  if (const std::lock_guard lock(all.mutex); !all.has_piled_up()) return;
  heap().wait_for_full_collections(thread);
  const std::lock_guard lock(all.mutex);
  if (!all.has_piled_up()) return;
  all.new_bytes = 0;
  heap().collect_for_metadata();
}

Class::Owner new_class(Thread& thread, const Loader& loader, const classfile::ClassFile* file,
                       std::size_t vtable_capacity, bool is_permanent) {
  const auto try_to_allocate = [&]() -> Class::Owner {
    if (const std::size_t charge = max_metaspace_size->count() != 0 ? charge_for(loader, file) : 0; charge != 0) {
      const std::lock_guard lock(registry().mutex);
      if (registry().charged_bytes + charge > max_metaspace_size->count()) return nullptr;
    }
    if (low_memory().in_use() > kLowMemoryForClasses) return nullptr;
    try {
      return Class::allocate(vtable_capacity, is_permanent);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  };
  if (Class::Owner klass = try_to_allocate()) return klass;
  // Other threads may take the room that a collection makes, so go on for as long as classes are dying.
  for (std::uint64_t unloaded = UINT64_MAX; std::exchange(unloaded, class_counts().unloaded) != unloaded;) {
    heap().collect_for_metadata();
    heap().wait_for_full_collections(thread);
    if (Class::Owner klass = try_to_allocate()) return klass;
  }
  throw_out_of_class_space(thread);
}

void unload_dead_classes() {
  Registry& all = registry();
  std::unique_lock lock(all.mutex);
  const std::vector<Class*> dead_classes = take_dead(all.mortal_classes);
  const std::vector<Loader*> dead_loaders = take_dead(all.loaders);
  for (const Class* klass : dead_classes) {
    const std::size_t size = metadata_size(*klass);
    all.mortal_bytes -= size;
    all.counts.metadata_bytes -= size;
    all.charged_bytes -= charge_for(*klass->loader, klass->file.get());
    all.counts.unloaded += klass->file != nullptr;
  }
  all.new_bytes = std::min(all.new_bytes, all.mortal_bytes);
  all.surviving_bytes = all.mortal_bytes - all.new_bytes;
  if (dead_classes.empty() && dead_loaders.empty()) return;
  std::vector<Class*> survivors = all.permanent_classes;
  survivors.insert(survivors.end(), all.mortal_classes.begin(), all.mortal_classes.end());
  const std::vector<Loader*> live_loaders = all.loaders;
  lock.unlock();

  purge_profiles(survivors, dead_classes);
  // The compiler may just have read a profile. It must still find the class there, and dead.
  handshake_all([](Thread&) {});
  for (const Class* klass : dead_classes)
    if (klass->file && unload_log.enabled(support::Level::info))
      unload_log.info("unloading class {}", klass->java_name());
  for (Class* klass : dead_classes) Class::Destroy()(klass);
  if (!dead_loaders.empty()) forget_modules(dead_loaders, live_loaders);
  for (const Loader* loader : dead_loaders) forget_constraints(*loader);
  for (const Loader* loader : dead_loaders) delete loader;
}

ClassCounts class_counts() {
  const std::lock_guard lock(registry().mutex);
  return registry().counts;
}

}  // namespace vm
