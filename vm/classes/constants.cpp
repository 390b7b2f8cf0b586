#include "vm/classes/constants.h"

#include "support/fatal.h"
#include "vm/classes/access.h"
#include "vm/classes/loading.h"
#include "vm/classes/resolution.h"
#include "vm/classes/unloading.h"
#include "vm/execution/calls.h"
#include "vm/execution/exceptions.h"
#include "vm/execution/method_handles.h"
#include "vm/objects/allocation.h"
#include "vm/objects/boxes.h"
#include "vm/objects/mirrors.h"
#include "vm/objects/strings.h"

namespace vm {
namespace {

using namespace classfile;

constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";

LibraryMethod find_method_type{kNatives, "findMethodHandleType",
                               "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
LibraryMethod link_handle_constant{
    kNatives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"};
LibraryMethod link_dynamic_constant{
    kNatives, "linkDynamicConstant",
    "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"};
LibraryMethod link_site{kNatives, "linkCallSite",
                        "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                        "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
LibraryMethod link_method{kNatives, "linkMethod",
                          "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)"
                          "Ljava/lang/invoke/MemberName;"};

Handle type_mirror(Thread& thread, Class& accessor, std::string_view descriptor) {
  Class& type = load_type(thread, *accessor.loader, descriptor);
  check_access(thread, accessor, type);
  return mirror_handle(thread, type);
}

/// Any loadable constant, with primitives boxed.
Handle constant_object(Thread& thread, Class& holder, PoolIndex index) {
  const ConstantPool& pool = holder.file->pool;
  switch (pool.tag(index)) {
    case Tag::integer: return box(thread, Type::int_, pool.bits(index));
    case Tag::float_: return box(thread, Type::float_, pool.bits(index));
    case Tag::long_: return box(thread, Type::long_, pool.bits(index));
    case Tag::double_: return box(thread, Type::double_, pool.bits(index));
    default: return {thread, load(thread, resolve_constant(thread, holder, index))};
  }
}

struct Bootstrap {
  Handle method;
  Handle arguments;  ///< null or an Object[]
};

Bootstrap resolve_bootstrap(Thread& thread, Class& holder, const DynamicRef& site) {
  // A dynamic constant can be among its own arguments.
  check_stack_depth(thread);
  const BootstrapMethod& bootstrap = holder.file->bootstrap_methods[site.bootstrap_method];
  const Handle method = constant_object(thread, holder, bootstrap.method_handle);
  std::vector<Handle> arguments;
  for (const PoolIndex index : bootstrap.arguments) arguments.push_back(constant_object(thread, holder, index));
  return {method, arguments.empty() ? Handle() : new_array_of(thread, object_class.loaded(thread), arguments)};
}

Handle new_method_handle(Thread& thread, Class& holder, PoolIndex index) {
  const ConstantPool& pool = holder.file->pool;
  const MethodHandleRef handle = pool.method_handle(index);
  const MemberRef member = pool.member(handle.member);
  Class& named = resolve_class(thread, holder, member.class_index);
  const Handle type = pool.tag(handle.member) == Tag::field ? type_mirror(thread, holder, member.descriptor)
                                                            : new_method_type(thread, holder, member.descriptor);
  return call<Handle>(thread, link_handle_constant, mirror_handle(thread, holder), std::int32_t{handle.reference_kind},
                      mirror_handle(thread, named), intern(thread, member.name), type);
}

Handle new_dynamic_constant(Thread& thread, Class& holder, PoolIndex index) {
  const DynamicRef constant = holder.file->pool.dynamic(index);
  const Bootstrap bootstrap = resolve_bootstrap(thread, holder, constant);
  return call<Handle>(thread, link_dynamic_constant, mirror_handle(thread, holder), bootstrap.method,
                      intern(thread, constant.name), type_mirror(thread, holder, constant.descriptor),
                      bootstrap.arguments);
}

Handle new_constant(Thread& thread, Class& holder, PoolIndex index) {
  const ConstantPool& pool = holder.file->pool;
  switch (pool.tag(index)) {
    case Tag::string: return intern(thread, pool.text(index));
    case Tag::method_type: return new_method_type(thread, holder, pool.text(index));
    case Tag::method_handle: return new_method_handle(thread, holder, index);
    case Tag::dynamic: return new_dynamic_constant(thread, holder, index);
    default: support::fatal("entry {} of {} is not a loadable constant", index, holder.name);
  }
}

/// The library answers with a MemberName, and leaves the appendix in an array of one.
template <class... Args>
DynamicCall link_through(Thread& thread, Class& caller, LibraryMethod& upcall, Args... args) {
  const Handle result = new_array(thread, array_class_of(thread, object_class.loaded(thread)), 1);
  const auto target = call<Handle>(thread, upcall, mirror_handle(thread, caller), args..., result);
  const Handle appendix(thread, element(thread, result, 0));
  auto* method = static_cast<Method*>(member_name_target.get(target));
  retain(thread, caller, *method->holder);
  return {method, appendix ? add_root(thread, caller, appendix) : nullptr};
}

}  // namespace

gc::Slot& resolve_constant(Thread& thread, Class& holder, PoolIndex index) {
  if (holder.file->pool.tag(index) == Tag::class_) return *resolve_class(thread, holder, index).mirror;
  return *static_cast<gc::Slot*>(resolve_once(thread, holder, holder.resolved[index], [&] {
    return add_root(thread, holder, new_constant(thread, holder, index));
  }));
}

DynamicCall link_call_site(Thread& thread, Class& caller, PoolIndex index) {
  const DynamicRef site = caller.file->pool.dynamic(index);
  const Bootstrap bootstrap = resolve_bootstrap(thread, caller, site);
  return link_through(thread, caller, link_site, bootstrap.method, intern(thread, site.name),
                      new_method_type(thread, caller, site.descriptor), bootstrap.arguments);
}

DynamicCall link_polymorphic_call(Thread& thread, Class& caller, const Method& declared, std::string_view descriptor) {
  return link_through(thread, caller, link_method, std::int32_t{kInvokeVirtual},
                      mirror_handle(thread, *declared.holder), intern(thread, declared.name),
                      new_method_type(thread, caller, descriptor));
}

Handle new_method_type(Thread& thread, Class& accessor, std::string_view descriptor) {
  const Signature signature(descriptor);
  std::vector<Handle> parameters;
  for (const std::string_view parameter : signature.parameters)
    parameters.push_back(type_mirror(thread, accessor, parameter));
  return call<Handle>(thread, find_method_type, type_mirror(thread, accessor, signature.result),
                      new_array_of(thread, class_class.loaded(thread), parameters));
}

}  // namespace vm
