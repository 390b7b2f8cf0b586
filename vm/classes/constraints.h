/// Loader constraints (JVMS 5.3.4). The verifier takes types with one name to be the same. So when code of one loader
/// uses or overrides a member of another, both must mean the same class by each name in its descriptor: now, or
/// whenever they come to load it. A violation is a LinkageError.
///
/// The table holds no class and keeps no loader alive.
/// Threads: any. Its mutex is taken before a Loader's, and never held across a safepoint.
#pragma once

#include <mutex>
#include <string_view>

#include "vm/classes/loader.h"

namespace vm {

/// False, with nothing changed, if the two already disagree. Not a safepoint.
[[nodiscard]] bool try_constrain(std::string_view name, const Loader& first, const Loader& second);

/// For a member that `accessor` has resolved.
void constrain_use(Thread& thread, const Class& accessor, const Field& field);
void constrain_use(Thread& thread, const Class& accessor, const Method& method);
/// For a method that runs when `declared` is called.
void constrain_override(Thread& thread, const Method& selected, const Method& declared);
/// For all that a class overrides and implements. Part of linking it.
void constrain_overrides(Thread& thread, Class& klass);

/// Throws if a constraint says that `loader` means another class by this one's name. Otherwise the loader must record
/// the class before it lets go of the lock, so that no constraint arrives in between.
[[nodiscard]] std::unique_lock<std::mutex> admit_class(Thread& thread, const Loader& loader, const Class& klass);

/// Drops a dead loader, and its classes, from the table. May run on a collector's thread.
void forget_constraints(const Loader& loader);

}  // namespace vm
