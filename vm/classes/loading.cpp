#include "vm/classes/loading.h"

#include <array>

#include "vm/classes/dispatch.h"
#include "vm/classes/unloading.h"
#include "vm/execution/calls.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/strings.h"
#include "vm/threads/monitors.h"
#include "vm/vm.h"

namespace vm {
namespace {

using classfile::Type;

LibraryClass class_not_found{"java/lang/ClassNotFoundException"};
LibraryClass cloneable_class{"java/lang/Cloneable"};
LibraryClass serializable_class{"java/io/Serializable"};
LibraryField<Object*> parallel_lock_map{"java/lang/ClassLoader", "parallelLockMap"};
LibraryMethod load_class_method{"java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};

std::array<Class*, std::size_t(Type::void_) + 1> primitive_classes;

Class* find_boot_class(Thread& thread, std::string_view name) {
  // Until the module system is up, every class comes from java.base.
  Module* module = &java_base();
  if (load(thread, *module->object)) {
    const Package* package = Loader::boot().find_package(package_name_of(name));
    module = package ? package->module : &Loader::boot().unnamed_module();
  }
  auto bytes = host().read_boot_class(module->name, name);
  if (!bytes) return nullptr;
  if (!module->is_named()) Loader::boot().package(package_name_of(name), *module);
  return &define_class(thread, Loader::boot(), std::move(*bytes), {.name = name, .is_from_image = true});
}

Class* ask_loader(Thread& thread, Loader& loader, std::string_view name) {
  const Handle object(thread, loader.object(thread));
  const Synchronized lock(thread, parallel_lock_map.get(thread, object) ? Handle() : object);
  if (Class* known = loader.find_loaded(name)) return known;
  const auto mirror =
      call_virtual<Handle>(thread, load_class_method, object, new_string(thread, classfile::dotted(name)));
  if (!mirror || class_of_mirror(mirror).name != name || class_of_mirror(mirror).is_primitive()) return nullptr;
  return &loader.record(thread, class_of_mirror(mirror));
}

Class* find_array_class(Thread& thread, Loader& loader, std::string_view name) {
  const std::size_t dimensions = name.find_first_not_of('[');
  if (dimensions > classfile::kMaxDimensions) return nullptr;
  const std::string_view element = name.substr(dimensions);
  Class* klass = nullptr;
  if (element.size() > 2 && element.starts_with('L') && element.ends_with(';') && element[1] != '[') {
    klass = find_class(thread, loader, element.substr(1, element.size() - 2));
  } else if (element.size() == 1 && std::string_view("ZBCSIJFD").find(element) != std::string_view::npos) {
    klass = &primitive_class(classfile::type_of(element));
  }
  for (std::size_t level = 0; klass && level < dimensions; ++level) klass = &array_class_of(thread, *klass);
  return klass;
}

Class& create_array_class(Thread& thread, Class& component) {
  Class& object = object_class.loaded(thread);
  Class::Owner owner = new_class(thread, *component.loader, nullptr, object.vtable_size, component.is_permanent());
  Class& klass = *owner;
  klass.is_tied_to_loader = component.is_tied_to_loader;
  klass.kind = component.is_primitive() ? gc::ShapeKind::primitive_array : gc::ShapeKind::reference_array;
  klass.element_shift = classfile::size_shift(component.primitive);
  klass.fixed_size = array_base(std::size_t{1} << klass.element_shift);
  klass.name = "[" + component.descriptor();
  klass.access = (component.access & classfile::kPublic) | classfile::kAbstract | classfile::kFinal;
  klass.loader = component.loader;
  klass.package = component.package;
  klass.component = &component;
  klass.super = &object;
  klass.display = object.display;
  klass.interfaces = {&cloneable_class.loaded(thread), &serializable_class.loaded(thread)};
  klass.state = ClassState::initialized;
  build_dispatch_tables(thread, klass);
  const HandleScope scope(thread);
  create_mirror(thread, std::move(owner));
  retain(thread, component, klass);
  return klass;
}

}  // namespace

std::string_view package_name_of(std::string_view class_name) {
  const std::size_t slash = class_name.rfind('/');
  return class_name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

Class* find_class(Thread& thread, Loader& loader, std::string_view name) {
  if (name.starts_with('[')) return find_array_class(thread, loader, name);
  if (Class* known = loader.find_loaded(name)) return known;
  const HandleScope scope(thread);
  return loader.is_boot() ? find_boot_class(thread, name) : ask_loader(thread, loader, name);
}

Class& load_class(Thread& thread, Loader& loader, std::string_view name) {
  Handle cause;
  try {
    if (Class* klass = find_class(thread, loader, name)) return *klass;
  } catch (const Thrown&) {
    if (!class_not_found.is_instance(thread.pending_exception)) throw;
    cause = take_exception(thread);
  }
  throw_new(thread, "java/lang/NoClassDefFoundError", name, cause);
}

Class& load_type(Thread& thread, Loader& loader, std::string_view descriptor) {
  const Type type = classfile::type_of(descriptor);
  if (type != Type::reference) return primitive_class(type);
  return load_class(thread, loader,
                    descriptor.starts_with('L') ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
}

Class& array_class_of(Thread& thread, Class& component) {
  Class* known = component.array_class;
  if (known) return *known;
  Class& created = create_array_class(thread, component);
  return component.array_class.compare_exchange_strong(known, &created) ? created : *known;
}

Class& primitive_class(Type type) { return *primitive_classes[std::size_t(type)]; }

Class& primitive_array_class(Type type) { return *primitive_class(type).array_class; }

void create_primitive_classes(Thread& thread) {
  for (const Type type : {Type::boolean, Type::char_, Type::float_, Type::double_, Type::byte, Type::short_, Type::int_,
                          Type::long_, Type::void_}) {
    Class::Owner owner = Class::allocate(0, true);
    Class& klass = *owner;
    klass.primitive = type;
    klass.name = classfile::keyword(type);
    klass.access = classfile::kPublic | classfile::kAbstract | classfile::kFinal;
    klass.loader = &Loader::boot();
    klass.package = object_class.loaded(thread).package;
    klass.state = ClassState::initialized;
    build_dispatch_tables(thread, klass);
    create_mirror(thread, std::move(owner));
    primitive_classes[std::size_t(type)] = &klass;
    if (type != Type::void_) array_class_of(thread, klass);
  }
}

}  // namespace vm
