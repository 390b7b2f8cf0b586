#include "vm/classes/origins.h"

#include <fmt/core.h>

#include "vm/classes/loader.h"
#include "vm/threads/monitors.h"

namespace vm {
namespace {

std::string describe_module(Thread& thread, const Module& module) {
  if (module.is_named()) return "module " + module.name;
  return fmt::format("unnamed module @0x{:08x}", identity_hash(thread, load(thread, *module.object)));
}

std::string describe_home(Thread& thread, const Class& klass) {
  const Module& module = klass.module();
  return fmt::format("{} of loader {}", module.is_named() ? "module " + module.name : "unnamed module",
                     klass.loader->description(thread));
}

}  // namespace

std::string describe_origins(Thread& thread, const Class& a, const Class& b) {
  if (&a == &b) return fmt::format("{} is in {}", a.java_name(), describe_home(thread, a));
  if (&a.module() == &b.module())
    return fmt::format("{} and {} are in {}", a.java_name(), b.java_name(), describe_home(thread, a));
  return describe_origins(thread, a, a) + "; " + describe_origins(thread, b, b);
}

std::string describe_module_barrier(Thread& thread, const Class& accessor, const Class& target) {
  const std::string from = describe_module(thread, accessor.module());
  const std::string to = describe_module(thread, target.module());
  const std::string reason =
      reads(accessor.module(), target.module())
          ? fmt::format("{} does not export {} to {}", to, classfile::dotted(target.package->name), from)
          : fmt::format("{} does not read {}", from, to);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", accessor.java_name(), from,
                     target.java_name(), to, reason);
}

}  // namespace vm
