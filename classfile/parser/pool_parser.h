#pragma once

#include "classfile/byte_reader.h"
#include "classfile/constant_pool.h"
#include "classfile/parser/format_checker.h"

namespace classfile {

/// Reads and checks a constant pool (JVMS 4.4).
class PoolParser {
public:
  PoolParser(ConstantPool& pool, const FormatChecker& check) : pool_(pool), check_(check) {}

  void read(ByteReader& in);
  /// Apart from read(), because the access flags that follow the pool may show that this is a module and no class.
  void check_entries() const;
  /// How many bootstrap methods the entries refer to.
  std::size_t bootstrap_methods_needed() const { return bootstrap_methods_needed_; }

private:
  using Entry = ConstantPool::Entry;

  Entry read_entry(ByteReader& in);
  void require_version(Tag tag, Version version) const;
  void check_links(const Entry& entry) const;
  void check_text(PoolIndex index) const;
  void check_descriptor_kind(NameAndType member, bool is_method) const;
  void check_method_handle(PoolIndex index) const;

  ConstantPool& pool_;
  const FormatChecker& check_;
  std::size_t bootstrap_methods_needed_ = 0;
};

}  // namespace classfile
