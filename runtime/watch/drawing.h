/// Which objects a page draws, and what it shows of them. Nothing here is a safepoint.
#pragma once

#include <string>
#include <vector>

#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace runtime {

/// The tools of the JDK have the program's loader, but are no part of it.
bool is_program_class(const vm::Class& klass);

/// The program's own instances are drawn. So are the short arrays of references, the Reference objects and the plain
/// Objects that its code makes. For an object that the thread is allocating now.
bool is_drawn(vm::Thread& thread, const vm::Class& klass, std::size_t size);
/// The program's innermost call, as "Cache.java:12". Empty if there is none.
std::string allocation_site(vm::Thread& thread);

struct DrawnField {
  std::string name;
  std::uint32_t offset;
  classfile::Type type;
  bool is_weak = false;

  bool is_reference() const { return type == classfile::Type::reference; }
};

/// The fields that the program declares, a referent, or an array's elements.
std::vector<DrawnField> drawn_fields(const vm::Class& klass, std::size_t size);
/// Those that hold references. They lie in the mirror.
std::vector<DrawnField> drawn_statics(const vm::Class& klass);

std::string primitive_text(gc::Address object, const DrawnField& field);
/// Stands for an object that is not drawn: the start of a string, or else the class. It may run a barrier.
std::string folded_text(vm::Thread& thread, vm::Object* object);

}  // namespace runtime
