#include "vm/classes/verification.h"

#include "classfile/verifier/verifier.h"
#include "support/flag.h"
#include "vm/classes/constraints.h"
#include "vm/classes/loading.h"
#include "vm/classes/resolution.h"
#include "vm/execution/exceptions.h"

namespace vm {
namespace {

support::Flag<bool> verify_remote{"BytecodeVerificationRemote", true,
                                  "Verify the classes of every loader but the boot loader. -Xverify:none turns it off"};
support::Flag<bool> verify_local{"BytecodeVerificationLocal", false,
                                 "Verify all classes, the boot loader's too. Same as -Xverify:all"};

/// Answers the verifier by loading classes through the loader of the one being verified.
class LoadedHierarchy final : public classfile::verifier::Hierarchy {
public:
  LoadedHierarchy(Thread& thread, Class& klass) : thread_(thread), klass_(klass) {}

  std::string_view own_name() override { return klass_.name; }
  bool is_interface(std::string_view name) override { return named(name).is_interface(); }
  bool is_subclass(std::string_view name, std::string_view ancestor) override {
    const Class& wanted = named(ancestor);
    return named(name).is_subtype_of(wanted);
  }

  std::string_view common_superclass(std::string_view first, std::string_view second) override {
    const Class* common = &named(first);
    if (common->is_interface()) return common->super->name;
    const Class& other = named(second);
    // The verifier goes on by name, so the name must mean this same class to our loader.
    while (!other.is_subtype_of(*common) || !try_constrain(common->name, *klass_.loader, *common->loader))
      common = common->super;
    return common->name;
  }

  bool is_protected_elsewhere(std::string_view holder, classfile::NameAndType member) override {
    const Class* super = klass_.super;
    while (super && super->name != holder) super = super->super;
    if (!super) return false;
    Class& start = named(holder);
    if (!klass_.is_subtype_of(start)) return false;
    const Member* found = member.descriptor.starts_with('(')
                              ? static_cast<Member*>(look_up_method(start, member.name, member.descriptor))
                              : look_up_field(start, member.name, member.descriptor);
    return found && found->is(classfile::kProtected) && found->holder->package != klass_.package;
  }

  void yield() override { thread_.poll(); }

private:
  Class& named(std::string_view name) {
    return name == klass_.name ? klass_ : load_class(thread_, *klass_.loader, name);
  }

  Thread& thread_;
  Class& klass_;
};

}  // namespace

void verify_class(Thread& thread, Class& klass) {
  if (!*verify_local && (klass.loader->is_boot() || !*verify_remote)) return;
  LoadedHierarchy hierarchy(thread, klass);
  try {
    classfile::verifier::verify(*klass.file, hierarchy);
  } catch (const classfile::Error& error) {
    throw_class_error(thread, error);
  }
}

}  // namespace vm
