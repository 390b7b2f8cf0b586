#include "classfile/parser/pool_parser.h"

#include <algorithm>

#include "classfile/parser/names.h"

namespace classfile {

void PoolParser::read(ByteReader& in) {
  const unsigned count = in.u2();
  if (count == 0) check_.fail("Illegal constant pool size {}", count);
  pool_.entries_.resize(count);
  for (unsigned index = 1; index < count; ++index) {
    const Tag tag = (pool_.entries_[index] = read_entry(in)).tag;
    const bool takes_two = tag == Tag::long_ || tag == Tag::double_;
    if (takes_two && ++index == count) check_.fail("Invalid constant pool entry {}", index - 1);
  }
}

ConstantPool::Entry PoolParser::read_entry(ByteReader& in) {
  Entry entry{.tag = Tag(in.u1())};
  switch (entry.tag) {
    case Tag::utf8:
      entry.first = in.u2();
      entry.text = reinterpret_cast<const char*>(in.take(entry.first).data());
      if (!check_.trusted() && !is_modified_utf8({entry.text, entry.first}, !check_.since(kJava1_4)))
        check_.fail("Illegal UTF8 string in constant pool");
      return entry;
    case Tag::integer:
    case Tag::float_: entry.bits = in.u4(); return entry;
    case Tag::long_:
    case Tag::double_:
      entry.bits = std::uint64_t{in.u4()} << 32;
      entry.bits |= in.u4();
      return entry;
    case Tag::method_type: require_version(entry.tag, kJava7); [[fallthrough]];
    case Tag::class_:
    case Tag::string: entry.first = in.u2(); return entry;
    case Tag::field:
    case Tag::method:
    case Tag::interface_method:
    case Tag::name_and_type:
      entry.first = in.u2();
      entry.second = in.u2();
      return entry;
    case Tag::method_handle:
      require_version(entry.tag, kJava7);
      entry.first = in.u1();
      entry.second = in.u2();
      return entry;
    case Tag::dynamic:
    case Tag::invoke_dynamic:
      require_version(entry.tag, entry.tag == Tag::dynamic ? kJava11 : kJava7);
      entry.first = in.u2();
      entry.second = in.u2();
      bootstrap_methods_needed_ = std::max<std::size_t>(bootstrap_methods_needed_, entry.first + 1);
      return entry;
    case Tag::module:
    case Tag::package:
      if (!check_.since(kJava9)) break;
      entry.first = in.u2();
      return entry;
    case Tag::unusable: break;
  }
  check_.fail("Unknown constant tag {}", int(entry.tag));
}

void PoolParser::require_version(Tag tag, Version version) const {
  if (!check_.since(version)) check_.fail("Class file version does not support constant tag {}", int(tag));
}

void PoolParser::check_entries() const {
  for (const Entry& entry : pool_.entries_) check_links(entry);
  if (check_.trusted()) return;
  for (std::size_t index = 1; index < pool_.size(); ++index) check_text(index);
}

void PoolParser::check_links(const Entry& entry) const {
  switch (entry.tag) {
    case Tag::name_and_type: check_.entry(entry.second, Tag::utf8); [[fallthrough]];
    case Tag::class_:
    case Tag::string:
    case Tag::method_type: check_.entry(entry.first, Tag::utf8); break;
    case Tag::field:
    case Tag::method:
    case Tag::interface_method: check_.entry(entry.first, Tag::class_); [[fallthrough]];
    case Tag::dynamic:
    case Tag::invoke_dynamic: check_.entry(entry.second, Tag::name_and_type); break;
    case Tag::method_handle: {
      const int kind = entry.first;
      if (kind < kGetField || kind > kInvokeInterface) check_.fail("Bad method handle kind {}", kind);
      const bool may_be_interface = (kind == kInvokeStatic || kind == kInvokeSpecial) && check_.since(kJava8);
      if (may_be_interface && pool_.tag(entry.second) == Tag::interface_method) break;
      check_.entry(entry.second, kind <= kPutStatic         ? Tag::field
                                 : kind == kInvokeInterface ? Tag::interface_method
                                                            : Tag::method);
      break;
    }
    case Tag::module:
    case Tag::package: check_.fail("Unknown constant tag {}", int(entry.tag));
    default: break;
  }
}

void PoolParser::check_text(PoolIndex index) const {
  switch (const Tag tag = pool_.tag(index)) {
    case Tag::class_: check_.class_reference(pool_.text(index)); break;
    case Tag::name_and_type: {
      const NameAndType member = pool_.name_and_type(index);
      if (member.descriptor.starts_with('('))
        check_.method(member);
      else
        check_.field(member);
      break;
    }
    case Tag::field: check_descriptor_kind(pool_.member(index), false); break;
    case Tag::method:
    case Tag::interface_method:
      check_descriptor_kind(pool_.member(index), true);
      if (tag == Tag::method && pool_.member(index).name == "<clinit>")
        check_.fail("Bad method name at constant pool index {}", pool_.entries_[pool_.entries_[index].second].first);
      break;
    case Tag::dynamic:
    case Tag::invoke_dynamic: check_descriptor_kind(pool_.dynamic(index), tag == Tag::invoke_dynamic); break;
    case Tag::method_type: check_.method_type(pool_.text(index)); break;
    case Tag::method_handle: check_method_handle(index); break;
    default: break;
  }
}

/// Each name-and-type entry is checked once as the kind that it looks like. One of the wrong kind fails as the other.
void PoolParser::check_descriptor_kind(NameAndType member, bool is_method) const {
  if (member.descriptor.starts_with('(') == is_method) return;
  if (is_method)
    check_.method(member);
  else
    check_.field(member);
}

void PoolParser::check_method_handle(PoolIndex index) const {
  const MethodHandleRef handle = pool_.method_handle(index);
  if (handle.reference_kind <= kPutStatic) return;
  const std::string_view name = pool_.member(handle.member).name;
  if (handle.reference_kind == kNewInvokeSpecial ? name != "<init>" : name.starts_with('<'))
    check_.fail("Bad {} name at constant pool index {}",
                handle.reference_kind == kNewInvokeSpecial ? "constructor" : "method", index);
}

}  // namespace classfile
