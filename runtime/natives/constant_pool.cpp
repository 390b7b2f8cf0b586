/// The library parses annotations itself, and comes here for the constants that they name. Frameworks come for the
/// members too, to learn what a lambda calls.
#include <algorithm>

#include "runtime/natives/reflection.h"
#include "runtime/natives/table.h"
#include "vm/classes/loader.h"
#include "vm/classes/resolution.h"

namespace runtime {
namespace {

using classfile::Tag;

LibraryClass pool_class{"jdk/internal/reflect/ConstantPool"};
LibraryField<Object*> pool_owner{"jdk/internal/reflect/ConstantPool", "constantPoolOop"};

Handle pool_of(Thread& thread, Handle mirror) {
  if (!class_of_mirror(mirror).file) return {};
  const Handle pool = new_instance(thread, pool_class.initialized(thread));
  pool_owner.set(thread, pool, mirror);
  return pool;
}

const NativeTable class_pool_natives{"java/lang/Class", {{"getConstantPool", native_entry<pool_of>}}};

const classfile::ConstantPool& pool_holding(Thread& thread, Handle owner, std::int32_t index) {
  const classfile::ConstantPool& pool = class_of_mirror(owner).file->pool;
  if (index <= 0 || std::size_t(index) >= pool.size())
    throw_new(thread, "java/lang/IllegalArgumentException", "Constant pool index out of bounds");
  return pool;
}

const classfile::ConstantPool& pool_with(Thread& thread, Handle owner, std::int32_t index,
                                         std::initializer_list<Tag> tags) {
  const classfile::ConstantPool& pool = pool_holding(thread, owner, index);
  if (std::ranges::count(tags, pool.tag(index)) == 0)
    throw_new(thread, "java/lang/IllegalArgumentException", "Wrong type at constant pool index");
  return pool;
}

std::int32_t tag_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return std::int32_t(pool_holding(thread, owner, index).tag(index));
}

template <Tag kTag>
Word number_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return pool_with(thread, owner, index, {kTag}).bits(index);
}

Handle text_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return new_string(thread, pool_with(thread, owner, index, {Tag::utf8}).utf8(index));
}

Handle string_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return intern(thread, pool_with(thread, owner, index, {Tag::string}).text(index));
}

enum class Load : bool { never, if_needed };

Class* class_in_pool(Thread& thread, Class& holder, classfile::PoolIndex index, Load loads) {
  const std::string_view name = holder.file->pool.text(index);
  const bool is_at_hand = holder.resolved[index] || name == holder.file->name() || holder.loader->find_loaded(name);
  return is_at_hand || loads == Load::if_needed ? &resolve_class(thread, holder, index) : nullptr;
}

template <Load kLoads>
Handle class_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  pool_with(thread, owner, index, {Tag::class_});
  const Class* klass = class_in_pool(thread, class_of_mirror(owner), index, kLoads);
  return klass ? mirror_handle(thread, *klass) : Handle();
}

/// Reflects a field or a method. Access is checked when it is used.
template <Load kLoads, Tag... kTags>
Handle member_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  const classfile::MemberRef member = pool_with(thread, owner, index, {kTags...}).member(index);
  Class* named = class_in_pool(thread, class_of_mirror(owner), member.class_index, kLoads);
  if (!named) return {};
  if (Method* method = look_up_method(*named, member.name, member.descriptor)) return reflect(thread, *method);
  if (Field* field = look_up_field(*named, member.name, member.descriptor)) return reflect(thread, *field);
  throw_formatted(thread, "java/lang/RuntimeException", "Unable to look up {} in target class",
                  member.descriptor.starts_with('(') ? "method" : "field");
}

std::int32_t class_index_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return pool_with(thread, owner, index, {Tag::field, Tag::method, Tag::interface_method}).member(index).class_index;
}

std::int32_t name_and_type_index_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return pool_with(thread, owner, index, {Tag::field, Tag::method, Tag::interface_method, Tag::invoke_dynamic})
      .name_and_type_index(index);
}

Handle member_texts_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  const auto& pool = pool_with(thread, owner, index, {Tag::field, Tag::method, Tag::interface_method});
  const classfile::MemberRef member = pool.member(index);
  return new_string_array(thread, std::vector{std::string(pool.text(member.class_index)), std::string(member.name),
                                              std::string(member.descriptor)});
}

Handle name_and_type_texts_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  const auto [name, descriptor] = pool_with(thread, owner, index, {Tag::name_and_type}).name_and_type(index);
  return new_string_array(thread, std::vector{std::string(name), std::string(descriptor)});
}

std::int32_t size(Thread& /*thread*/, Object* /*self*/, Object* owner) {
  return static_cast<std::int32_t>(class_of_mirror(owner).file->pool.size());
}

const NativeTable pool_natives{
    "jdk/internal/reflect/ConstantPool",
    {
        {"getSize0", leaf_entry<size>},
        {"getIntAt0", native_entry<number_at<Tag::integer>>},
        {"getLongAt0", native_entry<number_at<Tag::long_>>},
        {"getFloatAt0", native_entry<number_at<Tag::float_>>},
        {"getDoubleAt0", native_entry<number_at<Tag::double_>>},
        {"getUTF8At0", native_entry<text_at>},
        {"getStringAt0", native_entry<string_at>},
        {"getTagAt0", native_entry<tag_at>},
        {"getClassAt0", native_entry<class_at<Load::if_needed>>},
        {"getClassAtIfLoaded0", native_entry<class_at<Load::never>>},
        {"getFieldAt0", native_entry<member_at<Load::if_needed, Tag::field>>},
        {"getFieldAtIfLoaded0", native_entry<member_at<Load::never, Tag::field>>},
        {"getMethodAt0", native_entry<member_at<Load::if_needed, Tag::method, Tag::interface_method>>},
        {"getMethodAtIfLoaded0", native_entry<member_at<Load::never, Tag::method, Tag::interface_method>>},
        {"getClassRefIndexAt0", native_entry<class_index_at>},
        {"getNameAndTypeRefIndexAt0", native_entry<name_and_type_index_at>},
        {"getMemberRefInfoAt0", native_entry<member_texts_at>},
        {"getNameAndTypeRefInfoAt0", native_entry<name_and_type_texts_at>},
    }};

}  // namespace
}  // namespace runtime
