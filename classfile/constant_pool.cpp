#include "classfile/constant_pool.h"

namespace classfile {

std::string_view ConstantPool::utf8(PoolIndex index) const { return {entries_[index].text, entries_[index].first}; }

std::string_view ConstantPool::text(PoolIndex index) const { return utf8(entries_[index].first); }

std::uint64_t ConstantPool::bits(PoolIndex index) const { return entries_[index].bits; }

NameAndType ConstantPool::name_and_type(PoolIndex index) const {
  return {utf8(entries_[index].first), utf8(entries_[index].second)};
}

MemberRef ConstantPool::member(PoolIndex index) const {
  return {name_and_type(entries_[index].second), entries_[index].first};
}

DynamicRef ConstantPool::dynamic(PoolIndex index) const {
  return {name_and_type(entries_[index].second), entries_[index].first};
}

MethodHandleRef ConstantPool::method_handle(PoolIndex index) const {
  return {ReferenceKind(entries_[index].first), entries_[index].second};
}

}  // namespace classfile
