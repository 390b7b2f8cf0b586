/// What class loaders ask of the VM: to find classes and to define them.
#include "classfile/parser/names.h"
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
  // No loader is asked for a malformed name. Stock java lets a final dot pass.
  const bool is_plausible = classfile::is_class_name(internal.ends_with('/') ? internal + "x" : internal);
  Class* klass = is_plausible ? find_class(thread, Loader::of(thread, loader), internal) : nullptr;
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

}  // namespace
}  // namespace runtime
