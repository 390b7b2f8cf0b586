/// The library tells the VM of its modules, and asks about the boot loader's packages.
#include "vm/classes/modules.h"

#include "runtime/natives/table.h"
#include "vm/classes/loader.h"

namespace runtime {
namespace {

void define_named_module(Thread& thread, Handle module, bool is_open, Handle version, Handle location,
                         Handle packages) {
  std::vector<std::string> names;
  for (std::int32_t i = 0; packages && i < packages.array()->length; ++i)
    names.push_back(internal_name(thread, element(thread, packages, i)));
  const auto text = [&](Handle string) { return string ? to_utf8(thread, string) : ""; };
  define_module(thread, module, is_open, text(version), text(location), names);
}

void let_read(Thread& thread, Handle from, Handle to) {
  add_reads(module_of_object(thread, from), to ? &module_of_object(thread, to) : nullptr);
}
void export_to(Thread& thread, Handle from, Handle package, Handle to) {
  add_exports(module_of_object(thread, from), internal_name(thread, package), &module_of_object(thread, to));
}
void export_to_all(Thread& thread, Handle from, Handle package) {
  add_exports(module_of_object(thread, from), internal_name(thread, package), nullptr);
}
void export_to_unnamed(Thread& thread, Handle from, Handle package) {
  add_exports_to_all_unnamed(module_of_object(thread, from), internal_name(thread, package));
}

const NativeTable module_natives{"java/lang/Module",
                                 {
                                     {"defineModule0", native_entry<define_named_module>},
                                     {"addReads0", native_entry<let_read>},
                                     {"addExports0", native_entry<export_to>},
                                     {"addExportsToAll0", native_entry<export_to_all>},
                                     {"addExportsToAllUnnamed0", native_entry<export_to_unnamed>},
                                 }};

/// A module that was made at run time, such as a proxy's, has no location, and its packages are the library's business.
bool is_system_package(const Package* package) {
  return package && package->has_classes && !package->module->location.empty();
}

Handle boot_package_names(Thread& thread) {
  std::vector<std::string> names;
  for (const Package* package : Loader::boot().packages())
    if (is_system_package(package)) names.push_back(package->name);
  return new_string_array(thread, names);
}

Handle boot_package_location(Thread& thread, Handle name) {
  const Package* package = Loader::boot().find_package(internal_name(thread, name));
  return is_system_package(package) ? new_string(thread, package->module->location) : Handle();
}

const NativeTable boot_loader_natives{"jdk/internal/loader/BootLoader",
                                      {
                                          {"setBootLoaderUnnamedModule0", native_entry<set_boot_unnamed_module>},
                                          {"getSystemPackageNames", native_entry<boot_package_names>},
                                          {"getSystemPackageLocation", native_entry<boot_package_location>},
                                      }};

}  // namespace
}  // namespace runtime
