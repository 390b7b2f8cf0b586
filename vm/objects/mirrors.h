/// java.lang.Class objects. A class's static fields live in its mirror, after the fields of Class itself.
#pragma once

#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace vm {

inline Object* mirror_of(Thread& thread, const Class& klass) { return load(thread, *klass.mirror); }
inline Handle mirror_handle(Thread& thread, const Class& klass) { return {thread, mirror_of(thread, klass)}; }
Class& class_of_mirror(Ref mirror);

/// Gives a new class its mirror. Until java.lang.Class is loaded that has to wait for create_early_mirrors.
/// A handle in the caller's scope keeps it alive.
void create_mirror(Thread& thread, Class::Owner klass, Handle protection_domain = {}, Handle class_data = {});
void create_early_mirrors(Thread& thread);
/// Sets Class.module in the mirrors that were made before java.base was defined.
void set_module_of_early_mirrors(Thread& thread, Handle java_base);

}  // namespace vm
