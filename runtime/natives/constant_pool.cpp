/// The library parses annotations itself, and comes here for the constants that they name.
#include "runtime/natives/table.h"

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

const classfile::ConstantPool& pool_with(Thread& thread, Handle owner, std::int32_t index, Tag tag) {
  const classfile::ConstantPool& pool = class_of_mirror(owner).file->pool;
  if (index <= 0 || std::size_t(index) >= pool.size())
    throw_new(thread, "java/lang/IllegalArgumentException", "Constant pool index out of bounds");
  if (pool.tag(index) != tag)
    throw_new(thread, "java/lang/IllegalArgumentException", "Wrong type at constant pool index");
  return pool;
}

template <Tag kTag>
Word number_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return pool_with(thread, owner, index, kTag).bits(index);
}

Handle text_at(Thread& thread, Handle /*self*/, Handle owner, std::int32_t index) {
  return new_string(thread, pool_with(thread, owner, index, Tag::utf8).utf8(index));
}

std::int32_t size(Thread& /*thread*/, Object* /*self*/, Object* owner) {
  return static_cast<std::int32_t>(class_of_mirror(owner).file->pool.size());
}

const NativeTable pool_natives{"jdk/internal/reflect/ConstantPool",
                               {
                                   {"getSize0", leaf_entry<size>},
                                   {"getIntAt0", native_entry<number_at<Tag::integer>>},
                                   {"getLongAt0", native_entry<number_at<Tag::long_>>},
                                   {"getFloatAt0", native_entry<number_at<Tag::float_>>},
                                   {"getDoubleAt0", native_entry<number_at<Tag::double_>>},
                                   {"getUTF8At0", native_entry<text_at>},
                               }};

}  // namespace
}  // namespace runtime
