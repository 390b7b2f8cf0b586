/// Deriving a class from a class file (JVMS 5.3.5).
#include <algorithm>

#include "support/log.h"
#include "vm/classes/access.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/injected_fields.h"
#include "vm/classes/layout.h"
#include "vm/classes/loading.h"
#include "vm/classes/origins.h"
#include "vm/classes/unloading.h"
#include "vm/execution/calls.h"
#include "vm/execution/exceptions.h"
#include "vm/interpreter/first_call.h"
#include "vm/objects/mirrors.h"
#include "vm/vm.h"

namespace vm {

/// A class whose supertypes are being loaded. To need it again meanwhile is to go in a circle.
struct PendingDefinition {
  PendingDefinition(Thread& thread, const Loader& loader, std::string_view name)
      : thread(thread), loader(loader), name(name), outer(thread.defining) {
    for (const PendingDefinition* pending = outer; pending; pending = pending->outer)
      if (&pending->loader == &loader && pending->name == name)
        throw_new(thread, "java/lang/ClassCircularityError", name);
    thread.defining = this;
  }
  ~PendingDefinition() { thread.defining = outer; }

  Thread& thread;
  const Loader& loader;
  std::string_view name;
  const PendingDefinition* outer;
};

namespace {

using classfile::ClassFile;

const support::Log load_log{"class", "load"};
const support::Log weak_log{"gc", "ref"};

LibraryMethod add_class{"java/lang/ClassLoader", "addClass", "(Ljava/lang/Class;)V"};

std::unique_ptr<const ClassFile> parse(Thread& thread, std::vector<std::uint8_t> bytes, const Definition& definition) {
  try {
    return ClassFile::parse(std::move(bytes), {definition.name, definition.is_from_image, host().preview_enabled()});
  } catch (const classfile::Error& error) {
    throw_class_error(thread, error);
  }
}

/// The superclass, if there is one, and then the direct superinterfaces.
std::vector<Class*> load_supertypes(Thread& thread, Loader& loader, const ClassFile& file, std::string_view name) {
  check_stack_depth(thread);
  const PendingDefinition pending(thread, loader, name);
  std::vector<Class*> supertypes;
  if (file.super_class) supertypes.push_back(&load_class(thread, loader, file.pool.text(file.super_class)));
  for (const classfile::PoolIndex index : file.interfaces)
    supertypes.push_back(&load_class(thread, loader, file.pool.text(index)));
  return supertypes;
}

void check_permitted(Thread& thread, const Class& klass, const Class& super) {
  const auto& permitted = super.file->permitted_subclasses;
  if (!permitted) return;
  const auto fail = [&](std::string_view format, std::string_view own_place, std::string_view super_place) {
    throw_formatted(thread, kIncompatible, fmt::runtime(format), klass.java_name(), own_place,
                    klass.loader->description(thread), super.java_name(), super_place,
                    super.loader->description(thread));
  };
  const auto module_name = [](const Class& of) { return of.module().is_named() ? of.module().name : "unnamed module"; };
  if (&super.module() != &klass.module())
    fail(
        "Failed same module check: subclass {} is in module '{}' with loader {}, and sealed class {} is in module '{}' "
        "with loader {}",
        module_name(klass), module_name(super));
  if (!klass.is(classfile::kPublic) && super.package != klass.package)
    fail(
        "Failed same package check: non-public subclass {} is in package '{}' with classloader {}, and sealed class {} "
        "is in package '{}' with classloader {}",
        klass.package->name, super.package->name);
  if (std::ranges::none_of(*permitted, [&](auto index) { return super.file->pool.text(index) == klass.name; }))
    fail("Failed listed permitted subclass check: class {0} is not a permitted subclass of {3}", {}, {});
}

void check_supertype(Thread& thread, const Class& klass, const Class& super, bool is_superclass) {
  const auto fail = [&](std::string_view format) {
    throw_formatted(thread, kIncompatible, fmt::runtime(format), klass.java_name(), super.java_name(),
                    super.is_interface() ? "" : describe_origins(thread, super, super));
  };
  if (is_superclass && super.is_interface()) fail("class {0} has interface {1} as super class");
  if (!is_superclass && !super.is_interface())
    fail("class {0} can not implement {1}, because it is not an interface ({2})");
  if (super.is(classfile::kFinal)) fail("class {0} cannot inherit from final class {1}");
  check_permitted(thread, klass, super);

  if (can_access(klass, super)) return;
  const std::string_view role = is_superclass ? "superclass" : "superinterface";
  if (super.is(classfile::kPublic))
    throw_formatted(thread, kIllegalAccess, "{} access check failed: {}", role,
                    describe_module_barrier(thread, klass, super));
  throw_formatted(thread, kIllegalAccess, "class {} cannot access its {}{} {} ({})", klass.java_name(),
                  is_superclass && super.is(classfile::kAbstract) ? "abstract " : "", role, super.java_name(),
                  describe_origins(thread, klass, super));
}

void set_supertypes(Thread& thread, Class& klass, const std::vector<Class*>& supertypes) {
  if (!supertypes.empty()) {
    klass.super = supertypes.front();
    klass.interfaces.assign(supertypes.begin() + 1, supertypes.end());
    klass.display = klass.super->display;
    check_supertype(thread, klass, *klass.super, true);
    for (const Class* interface : klass.interfaces) check_supertype(thread, klass, *interface, false);
  }
  const int depth = klass.super ? klass.super->display_depth + 1 : 0;
  if (!klass.is_interface() && depth < Class::kDisplaySize) {
    klass.display_depth = depth;
    klass.display[depth] = &klass;
  }
}

Member member_of(Class& klass, const classfile::MemberInfo& info, bool is_trusted) {
  return {&klass, info.name, info.descriptor, info.access,
          static_cast<std::uint16_t>(is_trusted ? info.marks : info.marks & classfile::kWeak)};
}

void create_fields(Class& klass, bool is_trusted) {
  klass.fields.reserve(klass.file->fields.size());
  for (const classfile::FieldInfo& info : klass.file->fields) {
    Field& field =
        klass.fields.emplace_back(member_of(klass, info, is_trusted), &info, classfile::type_of(info.descriptor));
    if (field.is_weak() && field.type != classfile::Type::reference) {
      weak_log.warning("@weak is ignored on the primitive field {}.{}", klass.java_name(), field.name);
      field.marks &= ~classfile::kWeak;
    }
  }
  if (!klass.loader->is_boot()) return;
  for (const auto& [name, descriptor] : injected_fields(klass.name))
    klass.fields.push_back({{&klass, name, descriptor, classfile::kPrivate}, nullptr, classfile::type_of(descriptor)});
}

void create_methods(Class& klass, bool is_trusted) {
  klass.methods = std::vector<Method>(klass.file->methods.size());
  for (std::size_t index = 0; index < klass.methods.size(); ++index) {
    Method& method = klass.methods[index];
    method.info = &klass.file->methods[index];
    static_cast<Member&>(method) = member_of(klass, *method.info, is_trusted);
    method.read_descriptor();
    method.entry.store(first_call, std::memory_order_relaxed);  // nobody else sees the class yet
  }
}

bool has_finalizer(Class& klass) {
  const Method* own = klass.declared_method("finalize", "()V");
  if (!own || own->is_static() || own->is(classfile::kPrivate)) return klass.super && klass.super->has_finalizer;
  const bool only_returns = own->info->code && own->info->code->bytes.size() == 1;
  return !only_returns && host().finalization_enabled();
}

std::string name_for(Thread& thread, const Loader& loader, const ClassFile& file, const Definition& definition) {
  const std::string_view name = definition.name.empty() ? file.name() : definition.name;
  if (!definition.is_hidden && name != file.name())
    throw_formatted(thread, "java/lang/NoClassDefFoundError", "{} (wrong name: {})", name, file.name());
  if (!loader.is_trusted() && name.starts_with("java/"))
    throw_formatted(thread, "java/lang/SecurityException", "Prohibited package name: {}",
                    classfile::dotted(package_name_of(name)));
  if (!definition.is_hidden) return std::string(name);
  static std::atomic<std::uint64_t> hidden_classes = 0;
  return fmt::format("{}+0x{:016x}", name, ++hidden_classes);
}

[[noreturn]] void throw_duplicate(Thread& thread, const Loader& loader, const Class& first) {
  throw_formatted(thread, "java/lang/LinkageError", "loader {} attempted duplicate {} definition for {}. ({})",
                  loader.description(thread), first.kind_word(), first.java_name(),
                  describe_origins(thread, first, first));
}

Class& publish(Thread& thread, Class& klass, const Definition& definition) {
  Loader& loader = *klass.loader;
  if (klass.is_hidden) {
    retain(thread, klass, *klass.nest_host);
    if (klass.is_tied_to_loader) retain(thread, loader, klass);
    return klass;
  }
  Class& winner = loader.record(thread, klass);
  if (&winner != &klass && !definition.is_from_image) throw_duplicate(thread, loader, winner);
  if (!loader.is_boot()) call(thread, add_class, Handle(thread, loader.object(thread)), mirror_handle(thread, klass));
  return winner;
}

}  // namespace

Class& define_class(Thread& thread, Loader& loader, std::vector<std::uint8_t> bytes, const Definition& definition) {
  const bool is_permanent = loader.is_permanent() && definition.is_tied_to_loader;
  if (!is_permanent) collect_if_classes_piled_up(thread);
  std::unique_ptr<const ClassFile> file = parse(thread, std::move(bytes), definition);
  std::string name = name_for(thread, loader, *file, definition);
  const std::vector<Class*> supertypes = load_supertypes(thread, loader, *file, name);
  // Now, and not only in publish(), because by then the class would last as long as its loader.
  if (const Class* first = definition.is_from_image ? nullptr : loader.find_loaded(name))
    throw_duplicate(thread, loader, *first);

  const std::size_t vtable_capacity = (supertypes.empty() ? 0 : supertypes.front()->vtable_size) + file->methods.size();
  Class::Owner owner = new_class(thread, loader, file.get(), vtable_capacity, is_permanent);
  Class& klass = *owner;
  klass.is_tied_to_loader = definition.is_tied_to_loader;
  klass.name = std::move(name);
  klass.is_hidden = definition.is_hidden;
  klass.access = file->access;
  klass.loader = &loader;
  klass.package =
      &loader.package(package_name_of(klass.name), definition.is_from_image ? java_base() : loader.unnamed_module());
  klass.package->has_classes = true;
  klass.nest_host = definition.nest_host || !definition.is_hidden ? definition.nest_host : &klass;
  klass.resolved = std::vector<std::atomic<void*>>(file->pool.size());
  klass.resolved[file->this_class] = &klass;
  klass.file = std::move(file);

  const bool is_trusted = definition.is_trusted || loader.is_trusted();
  set_supertypes(thread, klass, supertypes);
  create_fields(klass, is_trusted);
  create_methods(klass, is_trusted);
  klass.has_finalizer = has_finalizer(klass);
  lay_out_instances(klass);
  build_dispatch_tables(thread, klass);
  create_mirror(thread, std::move(owner), definition.protection_domain, definition.class_data);
  if (load_log.enabled(support::Level::info)) load_log.info("{}", klass.java_name());
  return publish(thread, klass, definition);
}

}  // namespace vm
