#include <catch2/catch.hpp>

#include "classfile/null_message.h"
#include "tests/classfile/class_builder.h"

namespace classfile::test {
namespace {

using enum Opcode;
using Catch::Contains;

std::string format_error(void (*damage)(ClassBuilder&)) {
  ClassBuilder builder;
  damage(builder);
  return error_from(Error::Kind::class_format, [&] { builder.parse(); });
}

TEST_CASE("descriptors are cut up and spelled as in source code") {
  const Signature signature("(I[[JLa/B);)[La/C;");
  CHECK(signature.parameters == std::vector<std::string_view>{"I", "[[J", "La/B);"});
  CHECK(source_name(signature.result) == "a.C[]");
  CHECK(source_parameters("(Z[Ljava/lang/String;)V") == "boolean, java.lang.String[]");
  CHECK(descriptor_letter(type_of("J")) == 'J');
}

TEST_CASE("members and attributes are read") {
  ClassBuilder b;
  b.major = 69;
  b.add_field(kStatic, "answer", "I", {b.attribute("ConstantValue", b.entry(Tag::integer, u4(42)))});
  b.add({.descriptor = "()V",
         .code = {nop, nop, nop, return_},
         .code_attributes = {b.attribute("LineNumberTable", table({{u2(3), u2(20)}})),
                             b.attribute("LineNumberTable", table({{u2(1), u2(10)}}))}});
  b.attributes = {b.attribute("SourceFile", b.utf8("T.java")), b.attribute("Unheard of", {1, 2, 3}),
                  b.attribute("Record", table({{b.utf8("x"), b.utf8("J"), u2(0)}}))};
  const auto file = b.parse();
  CHECK(file->name() == "T");
  CHECK(file->source_file == "T.java");
  CHECK(file->pool.bits(file->fields.at(0).constant_value) == 42);
  CHECK(file->record_components.value().at(0).descriptor == "J");
  CHECK(!file->permitted_subclasses);
  const Code& code = file->methods.at(0).code.value();
  CHECK(code.line_at(file->pool, 0) == -1);
  CHECK(code.line_at(file->pool, 2) == 10);
  CHECK(code.line_at(file->pool, 3) == 20);

  for (Bytes bytes = b.bytes(); !bytes.empty();) {
    bytes.pop_back();
    REQUIRE(error_from(Error::Kind::class_format, [&] { ClassFile::parse(bytes, {}); }) == "Truncated class file");
  }
}

TEST_CASE("versions") {
  const auto parse = [](int major, int minor, bool preview) {
    const ClassBuilder builder{.minor = minor, .major = major};
    return error_from(Error::Kind::unsupported_class_version,
                      [&] { ClassFile::parse(builder.bytes(), {.enable_preview = preview}); });
  };
  CHECK(parse(45, 3, false) == "no error");
  CHECK(parse(69, 65535, true) == "no error");
  CHECK_THAT(parse(44, 0, false), Contains("invalid major version"));
  CHECK_THAT(parse(70, 0, false), Contains("up to 69.0"));
  CHECK_THAT(parse(60, 1, false), Contains("non-zero minor"));
  CHECK_THAT(parse(69, 65535, false), Contains("--enable-preview"));
  CHECK_THAT(parse(68, 65535, true), Contains("preview features that are unsupported"));
}

TEST_CASE("a module is not a class") {
  ClassBuilder b{.major = 53, .access = kModule};
  b.entry(Tag::module, b.utf8("m"));
  CHECK_THAT(error_from(Error::Kind::no_class_def_found, [&] { b.parse(); }), Contains("ACC_MODULE"));
}

TEST_CASE("format errors") {
  const std::pair<const char*, void (*)(ClassBuilder&)> cases[] = {
      {"Unknown constant tag 2", [](auto& b) { b.entry(Tag(2), {}); }},
      {"Invalid constant pool index 999", [](auto& b) { b.entry(Tag::string, u2(999)); }},
      {"Invalid constant pool entry", [](auto& b) { b.entry(Tag::long_, {u4(0), u4(0)}); }},
      {"does not support constant tag 16", [](auto& b) { b.entry(Tag::method_type, b.utf8("()V")); }},
      {"Illegal UTF8", [](auto& b) { b.utf8("\xC1\x81"); }},
      {"Illegal UTF8", [](auto& b) { b.utf8("\xE2\x82"); }},
      {"Illegal class name", [](auto& b) { b.class_ref("a//b"); }},
      {"Illegal class name", [](auto& b) { b.class_ref(std::string(256, '[') + "I"); }},
      {"illegal signature \"I\"", [](auto& b) { b.member(Tag::method, "m", "I"); }},
      {"illegal signature \"()V\"", [](auto& b) { b.member(Tag::field, "f", "()V"); }},
      {"Invalid superclass index 0", [](auto& b) { b.super_class = u2(0); }},
      {"Illegal class modifiers", [](auto& b) { b.access = kAbstract | kFinal; }},
      {"Illegal field modifiers", [](auto& b) { b.add_field(kFinal | kVolatile, "f", "I"); }},
      {"illegal signature \"V\"", [](auto& b) { b.add_field(0, "f", "V"); }},
      {"Illegal method name", [](auto& b) { b.add({.descriptor = "()V", .code = return_, .name = "<m>"}); }},
      {"Invalid method Code length 0", [](auto& b) { b.add({"()V"}); }},
      {"can't fit into locals", [](auto& b) { b.add({"(JJJJI)V", return_}); }},
      {"Too many arguments", [](auto& b) { b.add({"(" + std::string(128, 'J') + ")V", return_}); }},
      {"Illegal exception table range", [](auto& b) { b.add({"()V", return_, {{0, 2, 0, 0}}}); }},
      {"Wrong Deprecated attribute length", [](auto& b) { b.attributes = {b.attribute("Deprecated", 0)}; }},
      {"Multiple 'SourceFile'", [](auto& b) { b.attributes.resize(2, b.attribute("SourceFile", u2(1))); }},
      {"Duplicate field name", [](auto& b) { b.fields.resize(2, {u2(0), b.utf8("f"), b.utf8("I"), u2(0)}); }},
  };
  for (const auto& [expected, damage] : cases) CHECK_THAT(format_error(damage), Contains(expected));
}

TEST_CASE("a trusted class may have any names") {
  ClassBuilder b;
  b.add_field(0, "a.b", "I");
  CHECK(ClassFile::parse(b.bytes(), {.trusted = true})->fields.at(0).name == "a.b");
}

TEST_CASE("the tables of local variables must agree") {
  ClassBuilder b;
  const Bytes variable = {u2(0), u2(1), b.utf8("x"), b.utf8("LT;")};
  const auto verdict = [&](int other_slot, int generic_slot) {
    b.methods.clear();
    b.add(
        {.descriptor = "()V",
         .code = Opcode::return_,
         .code_attributes = {b.attribute("LocalVariableTable", table({{variable, u2(0)}, {variable, u2(other_slot)}})),
                             b.attribute("LocalVariableTypeTable", table({Bytes{variable, u2(generic_slot)}}))}});
    return error_from(Error::Kind::class_format, [&] { b.parse(); });
  };
  CHECK(verdict(1, 1) == "no error");
  CHECK_THAT(verdict(0, 0), Catch::Contains("Duplicated LocalVariableTable"));
  CHECK_THAT(verdict(1, 2), Catch::Contains("does not match"));
}

TEST_CASE("marks are found among other annotations") {
  ClassBuilder b;
  const auto marks = [&](const std::vector<Bytes>& annotations) {
    b.add_field(0, "f" + std::to_string(b.fields.size()), "LT;",
                {b.attribute("RuntimeVisibleAnnotations", table(annotations))});
    return b.parse()->fields.back().marks;
  };
  const auto plain = [&](const char* type) { return Bytes{b.utf8(type), u2(0)}; };
  const auto nested = [&](int depth) {
    Bytes annotation = {b.utf8("LOther;"), u2(1), u2(1)};
    for (int i = 0; i < depth; ++i) annotation += {'[', u2(1)};
    return Bytes{annotation, '@', plain("Ljdk/internal/vm/annotation/Hidden;")};
  };
  CHECK(marks({nested(3), plain("Lminivm/weak;")}) == kWeak);
  CHECK(marks({plain("Ljava/lang/ref/weak;"), plain("Ljdk/internal/vm/annotation/Stable;")}) == (kWeak | kStable));
  CHECK(marks({plain("Lother/weak;")}) == 0);
  CHECK(marks({nested(255), plain("Lminivm/weak;")}) == kWeak);
  CHECK(marks({plain("Lminivm/weak;"), 0}) == kWeak);
  CHECK_THAT(error_from(Error::Kind::class_format, [&] { marks({nested(200'000)}); }), Catch::Contains("256 deep"));
}

TEST_CASE("null-pointer messages") {
  ClassBuilder b;
  const Bytes next = {getfield, b.member(Tag::field, "next", "LT;")};
  // Describes the last bytecode of `code`, which must take `size` bytes.
  const auto message = [&](const Bytes& code, int size, const std::vector<Bytes>& attributes = {}) {
    b.methods.clear();
    b.add({.descriptor = "(JLT;)V", .code = {code, return_}, .access = kPublic, .code_attributes = attributes});
    const auto file = b.parse();
    return describe_null_access(*file, file->methods[0], code.size() - size).value_or("none");
  };
  CHECK(message({aload_0, next, next}, 3) == R"(Cannot read field "next" because "this.next" is null)");
  CHECK(message({aload_3, athrow}, 1) == R"(Cannot throw exception because "<parameter2>" is null)");
  CHECK(message({aconst_null, astore_3, aload_3, athrow}, 1) == R"(Cannot throw exception because "<local3>" is null)");
  CHECK(message({aload_3, athrow}, 1,
                {b.attribute("LocalVariableTable", table({{u2(0), u2(2), b.utf8("t"), b.utf8("LT;"), u2(3)}}))}) ==
        R"(Cannot throw exception because "t" is null)");
  CHECK(message({aload_3, bipush, 9, aaload, iconst_0, dconst_0, dastore}, 1) ==
        R"(Cannot store to double array because "<parameter2>[9]" is null)");
  CHECK(message({aload_3, dup, ifnull, u2(4), nop, aload_0, invokevirtual,
                 b.member(Tag::method, "f", "(Ljava/lang/String;)V")},
                3) == R"x(Cannot invoke "T.f(String)" because "<parameter2>" is null)x");
  CHECK(message({aload_3, dup, ifnull, u2(5), pop, aload_0, arraylength}, 1) == "Cannot read the array length");
  CHECK(message({aload_0, invokespecial, b.member(Tag::method, "<init>", "()V")}, 3) == "none");
  CHECK(message(nop, 1) == "none");
}

}  // namespace
}  // namespace classfile::test
