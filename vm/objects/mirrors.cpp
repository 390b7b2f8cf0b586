#include "vm/objects/mirrors.h"

#include <vector>

#include "vm/classes/layout.h"
#include "vm/classes/loader.h"
#include "vm/classes/unloading.h"
#include "vm/objects/allocation.h"
#include "vm/objects/library.h"
#include "vm/vm.h"

namespace vm {
namespace {

LibraryField<Class*> mirrored_class{"java/lang/Class", "vmclass"};
LibraryField<const gc::Shape*> mirror_shape{"java/lang/Class", "vmshape"};
LibraryField<Object*> mirror_loader{"java/lang/Class", "classLoader"};
LibraryField<Object*> mirror_module{"java/lang/Class", "module"};
LibraryField<Object*> mirror_component{"java/lang/Class", "componentType"};
LibraryField<Object*> mirror_domain{"java/lang/Class", "protectionDomain"};
LibraryField<Object*> mirror_data{"java/lang/Class", "classData"};
LibraryField<char16_t> mirror_modifiers{"java/lang/Class", "modifiers"};
LibraryField<bool> mirror_is_primitive{"java/lang/Class", "primitive"};

/// Early in the boot. The Reference Handler is running by the time that the modules are defined.
std::mutex early_mutex;
std::vector<Class::Owner> classes_without_mirror;
std::vector<Class*> classes_without_module;

void set_module(Thread& thread, Class& klass) {
  const std::lock_guard lock(early_mutex);
  if (Object* module = load(thread, *klass.module().object)) {
    mirror_module.set(thread, mirror_of(thread, klass), module);
  } else {
    classes_without_module.push_back(&klass);
  }
}

}  // namespace

Class& class_of_mirror(Ref mirror) { return *mirrored_class.get(mirror); }

void create_mirror(Thread& thread, Class::Owner owner, Handle protection_domain, Handle class_data) {
  Class& klass = *owner;
  const Class* mirror_class = class_class.if_loaded();
  if (!mirror_class) return classes_without_mirror.push_back(std::move(owner));

  lay_out_mirror(klass, *mirror_class);
  Object* mirror = allocate(thread, *mirror_class, klass.mirror_shape.fixed_size);
  mirror_shape.set(mirror, &klass.mirror_shape);
  if (klass.mirror_shape.has_tagged_slots()) gc::Heap::tag_weak_slots(thread, address_of(mirror));

  mirrored_class.set(mirror, &klass);
  mirror_loader.set(thread, mirror, klass.loader->object(thread));
  mirror_domain.set(thread, mirror, protection_domain);
  mirror_data.set(thread, mirror, class_data);
  mirror_modifiers.set(mirror, klass.modifiers());
  mirror_is_primitive.set(mirror, klass.is_primitive());
  if (klass.component) mirror_component.set(thread, mirror, mirror_of(thread, *klass.component));
  klass.mirror = klass.roots.add(thread, mirror);
  if (!klass.is_permanent()) {
    klass.keeper = klass.mirror;
    thread.handles.push(mirror);
  }
  register_class(std::move(owner));
  set_module(thread, klass);
}

void create_early_mirrors(Thread& thread) {
  for (Class::Owner& klass : classes_without_mirror) create_mirror(thread, std::move(klass));
  classes_without_mirror.clear();
}

void set_module_of_early_mirrors(Thread& thread, Handle java_base) {
  const std::lock_guard lock(early_mutex);
  for (const Class* klass : classes_without_module) mirror_module.set(thread, mirror_of(thread, *klass), java_base);
  classes_without_module = {};
}

}  // namespace vm
