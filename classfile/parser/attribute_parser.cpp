/// Recognising attributes, and those of the class as a whole.
#include "classfile/parser/attribute_parser.h"

namespace classfile {
namespace {

bool is_loadable(Tag tag) {
  return (tag >= Tag::integer && tag <= Tag::string) || (tag >= Tag::method_handle && tag <= Tag::dynamic);
}

}  // namespace

AttributeParser::Kind AttributeParser::kind_of(PoolIndex name) {
  if (kinds_[name] == Kind::not_looked_up) kinds_[name] = look_up(file_.pool.utf8(name));
  return kinds_[name];
}

AttributeParser::Kind AttributeParser::look_up(std::string_view name) const {
  static constexpr struct {
    std::string_view name;
    Kind kind;
    Version since;
  } kAttributes[] = {
      {"Code", Kind::code, kJava1},
      {"LineNumberTable", Kind::line_numbers, kJava1},
      {"LocalVariableTable", Kind::local_variables, kJava1},
      {"LocalVariableTypeTable", Kind::local_variable_types, kJava5},
      {"StackMapTable", Kind::stack_map, kJava6},
      {"Exceptions", Kind::exceptions, kJava1},
      {"Signature", Kind::signature, kJava5},
      {"ConstantValue", Kind::constant_value, kJava1},
      {"Synthetic", Kind::empty_marker, kJava1},
      {"Deprecated", Kind::empty_marker, kJava1},
      {"RuntimeVisibleAnnotations", Kind::annotations, kJava5},
      {"RuntimeVisibleTypeAnnotations", Kind::type_annotations, kJava5},
      {"RuntimeVisibleParameterAnnotations", Kind::parameter_annotations, kJava5},
      {"RuntimeInvisibleAnnotations", Kind::invisible_annotations, kJava5},
      {"RuntimeInvisibleTypeAnnotations", Kind::invisible_type_annotations, kJava5},
      {"RuntimeInvisibleParameterAnnotations", Kind::invisible_parameter_annotations, kJava5},
      {"SourceDebugExtension", Kind::debug_extension, kJava1},
      {"AnnotationDefault", Kind::annotation_default, kJava5},
      {"MethodParameters", Kind::method_parameters, kJava1},
      {"SourceFile", Kind::source_file, kJava1},
      {"InnerClasses", Kind::inner_classes, kJava1},
      {"EnclosingMethod", Kind::enclosing_method, kJava5},
      {"BootstrapMethods", Kind::bootstrap_methods, kJava7},
      {"NestHost", Kind::nest_host, kJava11},
      {"NestMembers", Kind::nest_members, kJava11},
      {"Record", Kind::record, kJava16},
      {"PermittedSubclasses", Kind::permitted_subclasses, kJava17},
  };
  for (const auto& attribute : kAttributes)
    if (attribute.name == name && check_.since(attribute.since)) return attribute.kind;
  return Kind::unknown;
}

bool AttributeParser::read_common(Kind kind, ByteReader& in, Annotated& owner) const {
  switch (kind) {
    case Kind::signature:
      owner.generic_signature = check_.utf8(in.u2(), "Invalid constant pool index {} in Signature attribute");
      return true;
    case Kind::annotations: owner.annotations = in.take_rest(); return true;
    case Kind::type_annotations: owner.type_annotations = in.take_rest(); return true;
    case Kind::invisible_annotations:
    case Kind::invisible_type_annotations: in.take_rest(); return true;
    default: return kind == Kind::empty_marker;
  }
}

std::vector<PoolIndex> AttributeParser::read_classes(ByteReader& in, fmt::format_string<PoolIndex&> complaint) const {
  std::vector<PoolIndex> classes(in.u2());
  for (PoolIndex& index : classes) index = check_.entry(in.u2(), Tag::class_, complaint);
  return classes;
}

void AttributeParser::read_for_class(ByteReader& in) {
  bool has_nest_members = false;
  read_table(in, [&](Kind kind, ByteReader& body) {
    switch (kind) {
      case Kind::source_file:
        file_.source_file = check_.utf8(body.u2(), "Invalid SourceFile attribute at constant pool index {}");
        return true;
      case Kind::debug_extension: body.take_rest(); return true;
      case Kind::inner_classes: read_inner_classes(body); return true;
      case Kind::enclosing_method: read_enclosing_method(body); return true;
      case Kind::bootstrap_methods: read_bootstrap_methods(body); return true;
      case Kind::record: read_record(body); return true;
      case Kind::nest_host:
        file_.nest_host = check_.entry(body.u2(), Tag::class_, "Nest-host class_info_index {} has bad constant type");
        return true;
      case Kind::nest_members:
        file_.nest_members = read_classes(body, "Nest member class_info_index {} has bad constant type");
        has_nest_members = true;
        return true;
      case Kind::permitted_subclasses:
        if (file_.access & kFinal)
          check_.reject("PermittedSubclasses attribute in final class file {}", check_.class_name());
        file_.permitted_subclasses = read_classes(body, "Permitted subclass class_info_index {} has bad constant type");
        return true;
      default: return read_common(kind, body, file_);
    }
  });
  if (has_nest_members && file_.nest_host != 0) check_.fail("Conflicting NestHost and NestMembers attributes");
}

void AttributeParser::read_inner_classes(ByteReader& in) {
  file_.inner_classes.resize(in.u2());
  for (InnerClass& entry : file_.inner_classes) {
    entry.inner = check_.entry(in.u2(), Tag::class_, "inner_class_info_index {} has bad constant type");
    entry.outer = check_.entry_or_zero(in.u2(), Tag::class_, "outer_class_info_index {} has bad constant type");
    entry.simple_name = check_.entry_or_zero(in.u2(), Tag::utf8, "inner_name_index {} has bad constant type");
    entry.access = check_.class_access(in.u2(), file_.pool.text(entry.inner));
    if (entry.inner == entry.outer) check_.fail("Class is both outer and inner class");
    if (entry.outer != 0 && file_.pool.text(entry.outer).starts_with('['))
      check_.fail("Outer class is an array class in InnerClasses attribute");
  }
}

void AttributeParser::read_enclosing_method(ByteReader& in) {
  file_.enclosing_method = {
      check_.entry(in.u2(), Tag::class_, "Invalid class index {} in EnclosingMethod attribute"),
      check_.entry_or_zero(in.u2(), Tag::name_and_type, "Invalid method index {} in EnclosingMethod attribute")};
}

void AttributeParser::read_bootstrap_methods(ByteReader& in) {
  file_.bootstrap_methods.resize(in.u2());
  for (BootstrapMethod& method : file_.bootstrap_methods) {
    method.method_handle = check_.entry(in.u2(), Tag::method_handle, "bootstrap_method_index {} has bad constant type");
    method.arguments.resize(in.u2());
    for (PoolIndex& argument : method.arguments) {
      argument = in.u2();
      if (!is_loadable(file_.pool.tag(argument))) check_.fail("argument_index {} has bad constant type", argument);
    }
  }
}

void AttributeParser::read_record(ByteReader& in) {
  for (RecordComponent& component : file_.record_components.emplace(in.u2())) {
    component.name = check_.utf8(in.u2(), "Invalid constant pool index {} for name in Record attribute");
    component.descriptor = check_.utf8(in.u2(), "Invalid constant pool index {} for descriptor in Record attribute");
    check_.field(component);
    read_table(in, [&](Kind kind, ByteReader& body) { return read_common(kind, body, component); });
  }
}

}  // namespace classfile
