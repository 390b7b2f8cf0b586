#include "vm/classes/constraints.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "support/function_ref.h"
#include "vm/classes/dispatch.h"
#include "vm/classes/origins.h"
#include "vm/execution/exceptions.h"

namespace vm {
namespace {

constexpr std::string_view kLinkageError = "java/lang/LinkageError";

/// Loaders that must all mean one class by a name. A name and its defining loader identify that class.
struct Constraint {
  std::unordered_set<const Loader*> loaders;
  const Loader* definer = nullptr;  ///< one of `loaders`, once any of them has loaded the class
};

/// Invariant: a loader is in at most one Constraint for each name, and its entry here points at that one.
class ConstraintTable {
public:
  std::mutex mutex;

  /// The loader whose class `loader` means by the name, if that is settled.
  const Loader* definer_for(const Loader& loader, std::string_view name) {
    if (const Class* loaded = loader.find_loaded(name)) return loaded->loader;
    const Constraint* constraint = find(loader, name);
    return constraint ? constraint->definer : nullptr;
  }

  Constraint* find(const Loader& loader, std::string_view name) {
    const auto names = by_loader_.find(&loader);
    if (names == by_loader_.end()) return nullptr;
    const auto entry = names->second.find(name);
    return entry == names->second.end() ? nullptr : entry->second.get();
  }

  /// Puts the two in one Constraint. They must not disagree.
  Constraint& join(std::string_view name, const Loader& first, const Loader& second) {
    std::shared_ptr<Constraint> larger = entry(first, name);
    std::shared_ptr<Constraint> smaller = entry(second, name);
    if (larger == smaller) return *larger;
    if (larger->loaders.size() < smaller->loaders.size()) larger.swap(smaller);
    for (const Loader* loader : smaller->loaders) entry(*loader, name) = larger;
    larger->loaders.merge(smaller->loaders);
    if (!larger->definer) larger->definer = smaller->definer;
    return *larger;
  }

  /// The definer joins too, so that forget() finds every mention of it.
  void settle(std::string_view name, const Loader& loader, const Loader& definer) {
    join(name, loader, definer).definer = &definer;
  }

  void forget(const Loader& dead) {
    const auto names = by_loader_.extract(&dead);
    if (names.empty()) return;
    for (const auto& [name, constraint] : names.mapped()) {
      constraint->loaders.erase(&dead);
      if (constraint->definer == &dead) constraint->definer = nullptr;
      if (constraint->loaders.size() == 1) by_loader_.at(*constraint->loaders.begin()).erase(name);
    }
  }

private:
  std::shared_ptr<Constraint>& entry(const Loader& loader, std::string_view name) {
    std::shared_ptr<Constraint>& constraint = by_loader_[&loader][std::string(name)];
    if (!constraint) constraint = std::make_shared<Constraint>(Constraint{{&loader}});
    return constraint;
  }

  std::unordered_map<const Loader*, std::map<std::string, std::shared_ptr<Constraint>, std::less<>>> by_loader_;
};

ConstraintTable& constraints() {
  static auto& table = *new ConstraintTable;
  return table;
}

/// Only the JDK's own loaders may define classes in java/, and each package has one of them. This spares most names.
bool has_one_meaning(std::string_view name) { return name.starts_with("java/"); }

/// The first class in the descriptor whose name passes the test.
std::optional<std::string_view> find_name(std::string_view descriptor,
                                          support::FunctionRef<bool(std::string_view)> test) {
  for (std::size_t start = 0; (start = descriptor.find('L', start)) != descriptor.npos;) {
    const std::size_t end = descriptor.find(';', ++start);
    if (const std::string_view name = descriptor.substr(start, end - start); test(name)) return name;
    start = end;
  }
  return std::nullopt;
}

/// Constrains each class that the descriptor names. Returns the first on which the loaders disagree.
std::optional<std::string_view> constrain_descriptor(std::string_view descriptor, const Class& first,
                                                     const Class& second) {
  if (first.loader == second.loader) return std::nullopt;
  return find_name(descriptor,
                   [&](std::string_view name) { return !try_constrain(name, *first.loader, *second.loader); });
}

/// Whether all the methods that the class has or implements come from its own loader. Object's do not count, as they
/// name only classes in java/.
bool has_one_loader(const Class& klass) {
  for (const Class* ancestor = klass.super; ancestor->super; ancestor = ancestor->super)
    if (ancestor->loader != klass.loader) return false;
  for (const Itable* itable = klass.itables; itable->interface; ++itable)
    if (itable->interface->loader != klass.loader && itable->interface->itable_size > 0) return false;
  return true;
}

}  // namespace

bool try_constrain(std::string_view name, const Loader& first, const Loader& second) {
  if (&first == &second || has_one_meaning(name)) return true;
  ConstraintTable& table = constraints();
  const std::lock_guard lock(table.mutex);
  const Loader* one = table.definer_for(first, name);
  const Loader* other = table.definer_for(second, name);
  if (one && other && one != other) return false;
  if (first.find_loaded(name) && second.find_loaded(name)) return true;
  table.join(name, first, second);
  if (one || other) table.settle(name, first, one ? *one : *other);
  return true;
}

void constrain_use(Thread& thread, const Class& accessor, const Field& field) {
  const Class& holder = *field.holder;
  if (const auto name = constrain_descriptor(field.descriptor, accessor, holder))
    throw_formatted(
        thread, kLinkageError,
        "loader constraint violation: when resolving field \"{0}\" of type {1}, the class loader {2} of the "
        "current class, {3}, and the class loader {4} for the field's defining {5}, {6}, have different "
        "Class objects for type {1} ({7})",
        field.name, classfile::dotted(*name), accessor.loader->description(thread), accessor.java_name(),
        holder.loader->description(thread), holder.kind_word(), holder.java_name(),
        describe_origins(thread, accessor, holder));
}

void constrain_use(Thread& thread, const Class& accessor, const Method& method) {
  const Class& holder = *method.holder;
  if (const auto name = constrain_descriptor(method.descriptor, accessor, holder))
    throw_formatted(thread, kLinkageError,
                    "loader constraint violation: when resolving {}method '{}' the class loader {} of the current "
                    "class, {}, and the class loader {} for the method's defining class, {}, have different Class "
                    "objects for the type {} used in the signature ({})",
                    holder.is_interface() ? "interface " : "", method.source_signature(),
                    accessor.loader->description(thread), accessor.name, holder.loader->description(thread),
                    holder.name, *name, describe_origins(thread, accessor, holder));
}

void constrain_override(Thread& thread, const Method& selected, const Method& declared) {
  const Class& own = *selected.holder;
  const Class& super = *declared.holder;
  if (const auto name = constrain_descriptor(selected.descriptor, own, super))
    throw_formatted(
        thread, kLinkageError,
        "loader constraint violation for class {0}: when selecting overriding method '{1}' the class loader "
        "{2} of the selected method's type {0} and the class loader {3} for its super type {4} have "
        "different Class objects for the type {5} used in the signature ({6})",
        own.java_name(), selected.source_signature(), own.loader->description(thread),
        super.loader->description(thread), super.java_name(), classfile::dotted(*name),
        describe_origins(thread, own, super));
}

void constrain_overrides(Thread& thread, Class& klass) {
  if (klass.loader->is_boot() || klass.is_interface()) return;
  for (std::uint32_t slot = 0; slot < klass.super->vtable_size; ++slot)
    if (const Method* method = klass.vtable()[slot]; method->holder == &klass)
      constrain_override(thread, *method, *klass.super->vtable()[slot]);

  if (has_one_loader(klass)) return;
  for (const Itable* itable = klass.itables; itable->interface; ++itable)
    for (Method& declared : itable->interface->methods)
      if (declared.dispatch_index != Method::kNoIndex && find_name(declared.descriptor, std::not_fn(has_one_meaning)))
        if (const Method* selected = find_selected(klass, declared)) constrain_override(thread, *selected, declared);
}

std::unique_lock<std::mutex> admit_class(Thread& thread, const Loader& loader, const Class& klass) {
  if (has_one_meaning(klass.name)) return {};
  ConstraintTable& table = constraints();
  std::unique_lock lock(table.mutex);
  const Constraint* constraint = table.find(loader, klass.name);
  if (!constraint || loader.find_loaded(klass.name)) return lock;
  if (!constraint->definer || constraint->definer == klass.loader) {
    table.settle(klass.name, loader, *klass.loader);
    return lock;
  }
  const Loader& definer = *constraint->definer;
  // Holding its object keeps the other loader from being unloaded once the lock is gone. It may be dead already.
  const Handle alive(thread, definer.object(thread));
  const Class* rival = alive || definer.is_boot() ? definer.find_loaded(klass.name) : nullptr;
  lock.unlock();
  const Class& known = rival ? *rival : klass;
  throw_formatted(thread, kLinkageError,
                  "loader constraint violation: loader {} wants to load {} {}. A different {} with the same name was "
                  "previously loaded by {}. ({})",
                  loader.description(thread), klass.kind_word(), klass.java_name(), known.kind_word(),
                  rival ? rival->loader->description(thread) : "another loader",
                  describe_origins(thread, known, known));
}

void forget_constraints(const Loader& loader) {
  ConstraintTable& table = constraints();
  const std::lock_guard lock(table.mutex);
  table.forget(loader);
}

}  // namespace vm
