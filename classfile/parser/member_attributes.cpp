/// The attributes of fields, methods and code.
#include <algorithm>

#include "classfile/code_attributes.h"
#include "classfile/parser/attribute_parser.h"
#include "classfile/parser/marks.h"

namespace classfile {
namespace {

constexpr std::uint32_t kMaxCodeLength = 65535;

/// Tag::unusable if a field of this type can have no ConstantValue.
Tag constant_tag_for(std::string_view descriptor) {
  switch (widened(type_of(descriptor))) {
    case Type::int_: return Tag::integer;
    case Type::long_: return Tag::long_;
    case Type::float_: return Tag::float_;
    case Type::double_: return Tag::double_;
    default: return descriptor == "Ljava/lang/String;" ? Tag::string : Tag::unusable;
  }
}

struct LocalKey {
  std::uint16_t start;
  std::uint16_t length;
  PoolIndex name;
  std::uint16_t slot;

  auto operator<=>(const LocalKey&) const = default;
};

/// Sorted. Rejects a variable that is listed twice.
std::vector<LocalKey> locals_in(std::string_view table, const Code& code, const ConstantPool& pool,
                                const FormatChecker& check) {
  std::vector<LocalKey> keys;
  for_each_row(code, pool, table, [&](ByteReader& row) {
    LocalKey& key = keys.emplace_back(LocalKey{.start = row.u2(), .length = row.u2(), .name = row.u2()});
    row.u2();  // the type
    key.slot = row.u2();
  });
  std::sort(keys.begin(), keys.end());
  if (const auto twin = std::adjacent_find(keys.begin(), keys.end()); twin != keys.end())
    check.fail("Duplicated {} attribute entry '{}'", table, pool.utf8(twin->name));
  return keys;
}

/// Stock java asks more of these two tables than the JVMS does.
void match_local_tables(const Code& code, const ConstantPool& pool, const FormatChecker& check) {
  const std::vector<LocalKey> locals = locals_in("LocalVariableTable", code, pool, check);
  if (locals.empty()) return;
  for (const LocalKey& generic : locals_in("LocalVariableTypeTable", code, pool, check))
    if (!std::binary_search(locals.begin(), locals.end(), generic))
      check.reject("LVTT entry for '{}' in class file {} does not match any LVT entry", pool.utf8(generic.name),
                   check.class_name());
}

}  // namespace

void AttributeParser::read_for_field(ByteReader& in, FieldInfo& field) {
  read_table(in, [&](Kind kind, ByteReader& body) {
    if (kind != Kind::constant_value || !(field.access & kStatic)) return read_common(kind, body, field);
    field.constant_value = read_constant_value(body, field);
    return true;
  });
  field.marks = find_marks(field.annotations, file_.pool, check_);
}

PoolIndex AttributeParser::read_constant_value(ByteReader& in, const FieldInfo& field) const {
  const PoolIndex index = in.u2();
  const Tag tag = file_.pool.tag(index);
  if (tag == Tag::unusable) check_.fail("Bad initial value index {} in ConstantValue attribute", index);
  if (tag != constant_tag_for(field.descriptor))
    check_.fail("{}", type_of(field.descriptor) == Type::reference ? "Bad string initial value"
                                                                   : "Inconsistent constant value type");
  return index;
}

void AttributeParser::read_for_method(ByteReader& in, MethodInfo& method) {
  const bool needs_code = !(method.access & (kNative | kAbstract));
  read_table(in, [&](Kind kind, ByteReader& body) {
    switch (kind) {
      case Kind::code:
        if (!needs_code) check_.fail("Code attribute in native or abstract methods");
        method.code = read_code(body);
        return true;
      case Kind::exceptions:
        method.checked_exceptions = read_classes(body, "Exception name has bad type at constant pool {}");
        return true;
      case Kind::method_parameters: method.parameters = read_parameters(body); return true;
      case Kind::parameter_annotations: method.parameter_annotations = body.take_rest(); return true;
      case Kind::invisible_parameter_annotations: body.take_rest(); return true;
      case Kind::annotation_default: method.annotation_default = body.take_rest(); return true;
      default: return read_common(kind, body, method);
    }
  });
  if (needs_code && !method.code) check_.fail("Absent Code attribute in method that is not native or abstract");
  method.marks = find_marks(method.annotations, file_.pool, check_);
}

std::vector<MethodParameter> AttributeParser::read_parameters(ByteReader& in) const {
  std::vector<MethodParameter> parameters(in.u1());
  for (MethodParameter& parameter : parameters) {
    // A bad index is reflection's to report (JVMS 4.7.24), and it rejects an empty name in the same way.
    if (const PoolIndex name = in.u2()) parameter.name = file_.pool.tag(name) == Tag::utf8 ? file_.pool.utf8(name) : "";
    parameter.access = in.u2();
  }
  return parameters;
}

Code AttributeParser::read_code(ByteReader& in) {
  Code code{.max_stack = in.u2(), .max_locals = in.u2()};
  const std::uint32_t length = in.u4();
  if (length == 0 || length > kMaxCodeLength) check_.fail("Invalid method Code length {}", length);
  code.bytes = in.take(length);

  code.handlers.resize(in.u2());
  for (ExceptionHandler& handler : code.handlers) {
    handler = {in.u2(), in.u2(), in.u2(), in.u2()};
    if (handler.start >= handler.end || handler.end > length) check_.fail("Illegal exception table range");
    if (handler.target >= length) check_.fail("Illegal exception table handler");
    check_.entry_or_zero(handler.catch_type, Tag::class_, "Catch type in exception table has bad constant type");
  }

  code.attributes = in.rest();
  read_table(in, [&](Kind kind, ByteReader& body) {
    switch (kind) {
      case Kind::line_numbers: check_line_numbers(body, code); return true;
      case Kind::local_variables: check_local_variables(body, code, true); return true;
      case Kind::local_variable_types: check_local_variables(body, code, false); return true;
      case Kind::stack_map: body.take_rest(); return true;  // the verifier's to check
      default: return false;
    }
  });
  if (!check_.trusted() && check_.since(kJava5)) match_local_tables(code, file_.pool, check_);
  return code;
}

void AttributeParser::check_line_numbers(ByteReader& in, const Code& code) const {
  for (unsigned count = in.u2(); count > 0; --count) {
    if (in.u2() >= code.bytes.size()) check_.fail("Invalid pc in LineNumberTable");
    in.u2();  // the line
  }
}

void AttributeParser::check_local_variables(ByteReader& in, const Code& code, bool has_descriptors) const {
  constexpr std::size_t kRowBytes = 10;
  ByteReader rows(in.take(in.u2() * kRowBytes));
  if (check_.trusted()) return;
  const std::string_view table = has_descriptors ? "LocalVariableTable" : "LocalVariableTypeTable";
  while (!rows.at_end()) {
    const unsigned start = rows.u2();
    const unsigned length = rows.u2();
    if (start >= code.bytes.size()) check_.fail("Invalid pc {} in {}", start, table);
    if (start + length > code.bytes.size()) check_.fail("Invalid length {} in {}", length, table);
    const std::string_view name = check_.utf8(rows.u2(), "Name index {} in LocalVariableTable has bad constant type");
    const std::string_view type =
        check_.utf8(rows.u2(), "Signature index {} in LocalVariableTable has bad constant type");
    // Generic signatures are reflection's to check; all stand for references.
    const NameAndType variable{name, has_descriptors ? type : "Ljava/lang/Object;"};
    check_.field(variable);
    const unsigned slot = rows.u2();
    if (slot + slot_count(type_of(variable.descriptor)) > code.max_locals)
      check_.fail("Invalid index {} in {}", slot, table);
  }
}

}  // namespace classfile
