/// Line numbers and the names of locals. Few methods are ever asked for them, so they stay as the class file has them.
#include "classfile/class_file.h"
#include "classfile/code_attributes.h"

namespace classfile {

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
