#pragma once

#include "classfile/byte_reader.h"
#include "classfile/class_file.h"

namespace classfile {

/// Calls `read` with a ByteReader over each attribute of the code that has this name.
template <class Read>
void for_each_attribute(const Code& code, const ConstantPool& pool, std::string_view name, Read read) {
  if (code.attributes.empty()) return;
  ByteReader attributes(code.attributes);
  for (unsigned count = attributes.u2(); count > 0; --count) {
    const bool is_wanted = pool.utf8(attributes.u2()) == name;
    ByteReader body(attributes.take(attributes.u4()));
    if (is_wanted) read(body);
  }
}

/// A method may split a table over several attributes. `read_row` must consume one row.
template <class ReadRow>
void for_each_row(const Code& code, const ConstantPool& pool, std::string_view table_name, ReadRow read_row) {
  for_each_attribute(code, pool, table_name, [&](ByteReader& table) {
    for (unsigned rows = table.u2(); rows > 0; --rows) read_row(table);
  });
}

}  // namespace classfile
