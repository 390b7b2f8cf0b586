#pragma once

#include <vector>

#include "classfile/byte_reader.h"
#include "classfile/class_file.h"
#include "classfile/parser/format_checker.h"

namespace classfile {

/// Reads and checks attribute tables (JVMS 4.7). Each `read` takes a table's count and all its attributes.
class AttributeParser {
public:
  /// The file's pool must be complete.
  AttributeParser(ClassFile& file, const FormatChecker& check)
      : file_(file), check_(check), kinds_(file.pool.size(), Kind::not_looked_up) {}

  void read_for_class(ByteReader& in);
  void read_for_field(ByteReader& in, FieldInfo& field);
  void read_for_method(ByteReader& in, MethodInfo& method);

private:
  enum class Kind : std::uint8_t {
    not_looked_up,
    unknown,
    // These may appear many times in one table.
    line_numbers,
    local_variables,
    local_variable_types,
    empty_marker,
    // These may appear once.
    code,
    stack_map,
    exceptions,
    signature,
    constant_value,
    annotations,
    type_annotations,
    parameter_annotations,
    annotation_default,
    invisible_annotations,
    invisible_type_annotations,
    invisible_parameter_annotations,
    debug_extension,
    method_parameters,
    source_file,
    inner_classes,
    enclosing_method,
    bootstrap_methods,
    nest_host,
    nest_members,
    permitted_subclasses,
    record,
  };

  /// `read_body(kind, body)` returns whether the attribute means anything here; if so it must have read it all.
  template <class ReadBody>
  void read_table(ByteReader& in, ReadBody read_body);
  Kind kind_of(PoolIndex name);
  Kind look_up(std::string_view name) const;

  bool read_common(Kind kind, ByteReader& in, Annotated& owner) const;
  std::vector<PoolIndex> read_classes(ByteReader& in, fmt::format_string<PoolIndex&> complaint) const;

  PoolIndex read_constant_value(ByteReader& in, const FieldInfo& field) const;
  std::vector<MethodParameter> read_parameters(ByteReader& in) const;
  Code read_code(ByteReader& in);
  void check_line_numbers(ByteReader& in, const Code& code) const;
  void check_local_variables(ByteReader& in, const Code& code, bool has_descriptors) const;

  void read_inner_classes(ByteReader& in);
  void read_enclosing_method(ByteReader& in);
  void read_bootstrap_methods(ByteReader& in);
  void read_record(ByteReader& in);

  ClassFile& file_;
  const FormatChecker& check_;
  std::vector<Kind> kinds_;  ///< by the pool index of the name, so that each name is compared once
};

template <class ReadBody>
void AttributeParser::read_table(ByteReader& in, ReadBody read_body) {
  std::uint32_t seen = 0;
  for (unsigned count = in.u2(); count > 0; --count) {
    const PoolIndex name = check_.entry(in.u2(), Tag::utf8, "Invalid attribute name at {}");
    const Kind kind = kind_of(name);
    const std::uint32_t length = in.u4();
    ByteReader body(in.take(length));
    if (!read_body(kind, body)) continue;
    if (!body.at_end()) check_.fail("Wrong {} attribute length {}", file_.pool.utf8(name), length);
    const std::uint32_t bit = 1U << unsigned(kind);
    if (kind >= Kind::code && (seen & bit)) check_.fail("Multiple '{}' attributes", file_.pool.utf8(name));
    seen |= bit;
  }
}

}  // namespace classfile
