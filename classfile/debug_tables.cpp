/// Line numbers and the names of locals. Few methods are ever asked for them, so they stay as the class file has them.
#include "classfile/byte_reader.h"
#include "classfile/class_file.h"
#include "support/function_ref.h"

namespace classfile {
namespace {

/// A method may split a table over several attributes. `read_row` must consume one row.
void for_each_row(const Code& code, const ConstantPool& pool, std::string_view table_name,
                  support::FunctionRef<void(ByteReader&)> read_row) {
  if (code.attributes.empty()) return;
  ByteReader attributes(code.attributes);
  for (unsigned count = attributes.u2(); count > 0; --count) {
    const std::string_view name = pool.utf8(attributes.u2());
    ByteReader table(attributes.take(attributes.u4()));
    if (name != table_name) continue;
    for (unsigned rows = table.u2(); rows > 0; --rows) read_row(table);
  }
}

}  // namespace

int Code::line_at(const ConstantPool& pool, std::uint16_t bci) const {
  int best_start = -1;
  int best_line = -1;
  for_each_row(*this, pool, "LineNumberTable", [&](ByteReader& row) {
    const int start = row.u2();
    const int line = row.u2();
    // Among rows with one start, stock java takes the first if that is `bci` itself, and otherwise the last.
    if (start > bci || start < best_start || best_start == bci) return;
    best_start = start;
    best_line = line;
  });
  return best_line;
}

std::optional<std::string_view> Code::local_name(const ConstantPool& pool, std::uint16_t slot,
                                                 std::uint16_t bci) const {
  std::optional<std::string_view> found;
  for_each_row(*this, pool, "LocalVariableTable", [&](ByteReader& row) {
    const unsigned start = row.u2();
    const unsigned end = start + row.u2();
    const PoolIndex name = row.u2();
    row.u2();  // the descriptor
    // Stock java counts the end as inside the range.
    if (row.u2() == slot && start <= bci && bci <= end && !found) found = pool.utf8(name);
  });
  return found;
}

}  // namespace classfile
