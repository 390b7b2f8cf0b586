/// Class loaders and modules.
#include "runtime/jni/environment.h"
#include "runtime/natives/table.h"
#include "runtime/settings.h"
#include "vm/classes/access.h"
#include "vm/classes/initialization.h"
#include "vm/classes/loading.h"

namespace runtime {
namespace {

Handle mirror_or_null(Thread& thread, const Class* klass) { return klass ? mirror_handle(thread, *klass) : Handle(); }

Handle for_name(Thread& thread, Handle name, bool initializes, Handle loader) {
  const std::string given = to_utf8(thread, non_null(thread, name));
  if (given.find('/') != std::string::npos) throw_new(thread, "java/lang/ClassNotFoundException", given);
  const std::string internal = internal_name(thread, name);
  Class* klass = find_class(thread, Loader::of(thread, loader), internal);
  if (!klass) throw_new(thread, "java/lang/ClassNotFoundException", internal);
  if (initializes) initialize(thread, *klass);
  return mirror_handle(thread, *klass);
}

const NativeTable class_lookup_natives{"java/lang/Class", {{"forName0", native_entry<for_name>}}};

Handle find_boot_class(Thread& thread, Handle name) {
  return mirror_or_null(thread, find_class(thread, Loader::boot(), internal_name(thread, name)));
}

Handle find_loaded_class(Thread& thread, Handle loader, Handle name) {
  return mirror_or_null(thread, Loader::of(thread, loader).find_loaded(internal_name(thread, name)));
}

std::vector<std::uint8_t> copy_bytes(Thread& thread, Handle array, std::int32_t offset, std::int32_t length) {
  const auto bytes = non_null(thread, array).array()->elements<std::uint8_t>();
  if (offset < 0 || length < 0 || std::size_t(offset) + length > bytes.size())
    throw_formatted(thread, "java/lang/ArrayIndexOutOfBoundsException",
                    "Array region {}..{} out of bounds for length {}", offset, std::int64_t{offset} + length,
                    bytes.size());
  return {bytes.begin() + offset, bytes.begin() + offset + length};
}

Handle define(Thread& thread, Handle loader, Handle name, std::vector<std::uint8_t> bytes, Handle domain) {
  const std::string internal = internal_name(thread, name);
  return mirror_handle(thread, define_class(thread, Loader::of(thread, loader), std::move(bytes),
                                            {.name = internal, .protection_domain = domain}));
}

Handle define_from_array(Thread& thread, Handle loader, Handle name, Handle array, std::int32_t offset,
                         std::int32_t length, Handle domain) {
  return define(thread, loader, name, copy_bytes(thread, array, offset, length), domain);
}

Handle define_from_buffer(Thread& thread, Handle loader, Handle name, Handle buffer, std::int32_t offset,
                          std::int32_t length, Handle domain) {
  const auto* start = static_cast<const std::uint8_t*>(jni::direct_buffer_address(thread, buffer)) + offset;
  return define(thread, loader, name, {start, start + length}, domain);
}

/// For MethodHandles.Lookup.
Handle define_beside(Thread& thread, Handle loader, Handle lookup_class, Handle name, Handle array, std::int32_t offset,
                     std::int32_t length, Handle domain, bool initializes, std::int32_t flags, Handle class_data) {
  enum : std::int32_t { kNestmate = 1, kHidden = 2, kStrong = 4, kTrusted = 8 };
  const std::string internal = internal_name(thread, name);
  const Definition definition{
      .name = internal,
      .protection_domain = domain,
      .class_data = class_data,
      .is_hidden = (flags & kHidden) != 0,
      .is_tied_to_loader = !(flags & kHidden) || (flags & kStrong),
      .nest_host = flags & kNestmate ? &nest_host_of(thread, class_of_mirror(lookup_class)) : nullptr,
      .is_trusted = (flags & kTrusted) != 0,
  };
  Class& klass =
      define_class(thread, Loader::of(thread, loader), copy_bytes(thread, array, offset, length), definition);
  initializes ? initialize(thread, klass) : link_class(thread, klass);
  return mirror_handle(thread, klass);
}

Handle assertion_directives(Thread& thread) {
  constexpr std::string_view kHolder = "java/lang/AssertionStatusDirectives";
  const Handle directives = new_instance(thread, LibraryClass(kHolder).initialized(thread));
  const auto list = [&](const std::vector<Assertions::Rule>& rules, const char* names_field, const char* states_field) {
    std::vector<std::string> names;
    const Handle states = new_array(thread, Type::boolean, static_cast<std::int32_t>(rules.size()));
    for (const Assertions::Rule& rule : rules) {
      states.array()->elements<bool>()[names.size()] = rule.enabled;
      names.push_back(rule.name);
    }
    LibraryField<Object*>(kHolder, names_field).set(thread, directives, new_string_array(thread, names));
    LibraryField<Object*>(kHolder, states_field).set(thread, directives, states);
  };
  list(settings.assertions.classes, "classes", "classEnabled");
  list(settings.assertions.packages, "packages", "packageEnabled");
  LibraryField<bool>(kHolder, "deflt").set(directives, settings.assertions.user_default);
  return directives;
}

const NativeTable loader_natives{"java/lang/ClassLoader",
                                 {
                                     {"findBootstrapClass", native_entry<find_boot_class>},
                                     {"findLoadedClass0", native_entry<find_loaded_class>},
                                     {"defineClass0", native_entry<define_beside>},
                                     {"defineClass1", native_entry<define_from_array>},
                                     {"defineClass2", native_entry<define_from_buffer>},
                                     {"retrieveDirectives", native_entry<assertion_directives>},
                                 }};

Handle define_unsafely(Thread& thread, Handle /*unsafe*/, Handle name, Handle array, std::int32_t offset,
                       std::int32_t length, Handle loader, Handle domain) {
  return define_from_array(thread, loader, name, array, offset, length, domain);
}

const NativeTable unsafe_definition_natives{"jdk/internal/misc/Unsafe",
                                            {{"defineClass0", native_entry<define_unsafely>}}};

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
