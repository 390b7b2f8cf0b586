#include "vm/classes/modules.h"

#include <mutex>

#include "vm/classes/loader.h"
#include "vm/classes/unloading.h"
#include "vm/execution/exceptions.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/strings.h"

namespace vm {
namespace {

LibraryField<Module*> vm_module{"java/lang/Module", "vmmodule"};
LibraryField<Object*> module_name{"java/lang/Module", "name"};
LibraryField<Object*> module_loader{"java/lang/Module", "loader"};

std::mutex modules_mutex;

void check_packages_are_new(Thread& thread, const Loader& loader, std::string_view module,
                            std::span<const std::string> packages) {
  for (const std::string& name : packages) {
    const Package* existing = loader.find_package(name);
    if (!existing) continue;
    const std::string owner =
        existing->module->is_named() ? "another module, " + existing->module->name + "," : "the unnamed module";
    throw_formatted(thread, "java/lang/IllegalStateException",
                    "Package {} for module {} is already in {} defined to the class loader", classfile::dotted(name),
                    module, owner);
  }
}

void change_package(Module& module, std::string_view name, support::FunctionRef<void(Package&)> change) {
  Package* package = module.loader->find_package(name);
  if (!package || package->module != &module) return;
  const std::lock_guard lock(modules_mutex);
  change(*package);
}

}  // namespace

Module& java_base() {
  static Module& module = *Loader::boot().modules()[1];
  return module;
}

Module& module_of_object(Thread& thread, Handle module) {
  if (Module* named = vm_module.get(module)) return *named;
  return Loader::of(thread, module_loader.get(thread, module)).unnamed_module();
}

void define_module(Thread& thread, Handle module, bool is_open, std::string version, std::string location,
                   std::span<const std::string> packages) {
  Loader& loader = Loader::of(thread, module_loader.get(thread, module));
  const std::string name = to_utf8(thread, module_name.get(thread, module));
  const bool is_base = loader.is_boot() && name == java_base().name;
  if (!is_base) check_packages_are_new(thread, loader, name, packages);

  if (!loader.is_permanent()) retain(thread, loader, module);
  Module& record = is_base ? java_base() : loader.add_module(thread, name);
  record.is_open = is_open;
  record.version = std::move(version);
  record.location = std::move(location);
  for (const std::string& package : packages) loader.package(package, record);
  store(thread, *record.object, *module);
  vm_module.set(module, &record);
  if (is_base) set_module_of_early_mirrors(thread, module);
}

void set_boot_unnamed_module(Thread& thread, Handle module) {
  store(thread, *Loader::boot().unnamed_module().object, *module);
}

void add_reads(Module& from, const Module* to) {
  const std::lock_guard lock(modules_mutex);
  if (to) {
    from.reads.insert(to);
  } else {
    from.reads_all_unnamed = true;
  }
}

void add_exports(Module& from, std::string_view package, const Module* to) {
  change_package(from, package, [&](Package& exported) {
    if (to) {
      exported.exported_to.insert(to);
    } else {
      exported.exported_to_all = true;
    }
  });
}

void add_exports_to_all_unnamed(Module& from, std::string_view package) {
  change_package(from, package, [](Package& exported) { exported.exported_to_all_unnamed = true; });
}

void forget_modules(std::span<Loader* const> dead, std::span<Loader* const> live) {
  const std::unordered_set<const Loader*> gone(dead.begin(), dead.end());
  const auto is_gone = [&](const Module* module) { return gone.contains(module->loader); };
  const std::lock_guard lock(modules_mutex);
  for (Loader* loader : live) {
    for (Module* module : loader->modules()) std::erase_if(module->reads, is_gone);
    for (Package* package : loader->packages()) std::erase_if(package->exported_to, is_gone);
  }
}

bool reads(const Module& from, const Module& to) {
  if (&from == &to || !from.is_named() || &to == &java_base()) return true;
  const std::lock_guard lock(modules_mutex);
  return (from.reads_all_unnamed && !to.is_named()) || from.reads.contains(&to);
}

bool is_exported_to(const Package& package, const Module& to) {
  const Module& from = *package.module;
  if (&from == &to || !from.is_named() || from.is_open) return true;
  const std::lock_guard lock(modules_mutex);
  return package.exported_to_all || (package.exported_to_all_unnamed && !to.is_named()) ||
         package.exported_to.contains(&to);
}

}  // namespace vm
