#include "vm/classes/loader.h"

#include "vm/objects/library.h"
#include "vm/objects/strings.h"
#include "vm/vm.h"

namespace vm {
namespace {

LibraryField<Loader*> vm_loader{"java/lang/ClassLoader", "vmloader"};
LibraryField<Object*> name_and_id{"java/lang/ClassLoader", "nameAndId"};
LibraryField<Object*> unnamed_module_field{"java/lang/ClassLoader", "unnamedModule"};

Loader* boot_loader = nullptr;

bool is_platform_loader(const Class& loader_class) {
  return loader_class.loader->is_boot() && loader_class.name == "jdk/internal/loader/ClassLoaders$PlatformClassLoader";
}

}  // namespace

Loader::Loader(Thread& thread, Object* class_loader)
    : roots_(heap(), gc::Strength::strong),
      object_(add_root(thread, class_loader)),
      trusted_(!class_loader || is_platform_loader(class_loader->klass())) {
  unnamed_module_.loader = this;
  unnamed_module_.object = add_root(thread, class_loader ? unnamed_module_field.get(thread, class_loader) : nullptr);
}

Loader& Loader::boot() { return *boot_loader; }

void Loader::create_boot(Thread& thread) {
  boot_loader = new Loader(thread, nullptr);
  java_base().loader = boot_loader;
  java_base().object = boot_loader->add_root(thread, nullptr);
}

Loader& Loader::of(Thread& thread, Ref class_loader) {
  if (!*class_loader) return boot();
  if (Loader* known = vm_loader.get(class_loader)) return *known;
  static std::mutex creation_mutex;
  const std::lock_guard lock(creation_mutex);
  if (!vm_loader.get(class_loader)) vm_loader.set(class_loader, new Loader(thread, *class_loader));
  return *vm_loader.get(class_loader);
}

std::string Loader::description(Thread& thread) const {
  if (is_boot()) return "'bootstrap'";
  Object* name = name_and_id.get(thread, object(thread));
  return name ? to_utf8(thread, name) : object(thread)->klass().java_name();
}

Class* Loader::find_loaded(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto entry = classes_.find(name);
  return entry == classes_.end() ? nullptr : entry->second;
}

Class& Loader::record(Class& klass) {
  const std::lock_guard lock(mutex_);
  return *classes_.try_emplace(klass.name, &klass).first->second;
}

Package* Loader::find_package(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto entry = packages_.find(name);
  return entry == packages_.end() ? nullptr : entry->second.get();
}

Package& Loader::package(std::string_view name, Module& module) {
  const std::lock_guard lock(mutex_);
  if (const auto entry = packages_.find(name); entry != packages_.end()) return *entry->second;
  auto package = std::make_unique<Package>();
  package->name = name;
  package->module = &module;
  const std::string_view key = package->name;
  return *packages_.emplace(key, std::move(package)).first->second;
}

std::vector<Package*> Loader::packages() const {
  const std::lock_guard lock(mutex_);
  std::vector<Package*> all;
  for (const auto& entry : packages_) all.push_back(entry.second.get());
  return all;
}

}  // namespace vm
