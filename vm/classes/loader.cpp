#include "vm/classes/loader.h"

#include "vm/classes/constraints.h"
#include "vm/classes/unloading.h"
#include "vm/objects/library.h"
#include "vm/objects/strings.h"

namespace vm {
namespace {

LibraryField<Loader*> vm_loader{"java/lang/ClassLoader", "vmloader"};
LibraryField<Object*> name_and_id{"java/lang/ClassLoader", "nameAndId"};
LibraryField<Object*> parent_loader{"java/lang/ClassLoader", "parent"};
LibraryField<Object*> unnamed_module_field{"java/lang/ClassLoader", "unnamedModule"};

Loader* boot_loader = nullptr;

bool is_built_in(const Object* class_loader, std::string_view simple_name) {
  constexpr std::string_view kOuter = "jdk/internal/loader/ClassLoaders$";
  const Class& klass = class_loader->klass();
  return klass.loader->is_boot() && klass.name.starts_with(kOuter) && klass.name.substr(kOuter.size()) == simple_name;
}

bool is_boot_or_platform(const Object* class_loader) {
  return !class_loader || is_built_in(class_loader, "PlatformClassLoader");
}

}  // namespace

Loader::Loader(Thread& thread, Object* class_loader)
    : roots_(is_boot_or_platform(class_loader) || is_built_in(class_loader, "AppClassLoader")),
      object_(roots_.add(thread, class_loader)),
      trusted_(is_boot_or_platform(class_loader)) {
  Module& unnamed = add_module(thread, "");
  if (class_loader) store(thread, *unnamed.object, unnamed_module_field.get(thread, class_loader));
  register_loader(*this);
}

Loader& Loader::boot() { return *boot_loader; }

void Loader::create_boot(Thread& thread) {
  boot_loader = new Loader(thread, nullptr);
  boot_loader->add_module(thread, "java.base");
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

bool Loader::is_at_or_above(Thread& thread, const Loader& other) const {
  Object* own = object(thread);
  Object* ancestor = other.object(thread);
  while (ancestor && ancestor != own) ancestor = parent_loader.get(thread, ancestor);
  return ancestor == own;
}

Class& Loader::record(Thread& thread, Class& klass) {
  if (!klass.is_permanent() && !find_loaded(klass.name)) retain(thread, *this, klass);
  const auto admitted = admit_class(thread, *this, klass);
  const std::lock_guard lock(mutex_);
  return *classes_.try_emplace(klass.name, &klass).first->second;
}

Module& Loader::add_module(Thread& thread, std::string name) {
  gc::Slot* root = roots_.add(thread, nullptr);
  const std::lock_guard lock(mutex_);
  return modules_.emplace_back(Module{.loader = this, .name = std::move(name), .object = root});
}

std::vector<Module*> Loader::modules() {
  const std::lock_guard lock(mutex_);
  std::vector<Module*> all;
  for (Module& module : modules_) all.push_back(&module);
  return all;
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
