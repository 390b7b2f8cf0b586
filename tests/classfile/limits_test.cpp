/// Class files that are small, but would take very long or very much memory. The verifier's rules are tested against
/// stock java, in tests/java/verifier.
#include <catch2/catch.hpp>

#include "classfile/register_code.h"
#include "tests/classfile/class_builder.h"
#include "tests/classfile/lenient_hierarchy.h"

namespace classfile::test {
namespace {

using enum Opcode;
using Catch::Contains;

constexpr int kMostLocals = 65535;

Bytes repeated(const Bytes& bytes, int times) {
  Bytes all;
  for (int i = 0; i < times; ++i) all += bytes;
  return all;
}

std::string verdict(ClassBuilder& builder, const Method& method) {
  builder.add(method);
  const auto file = builder.parse();
  LenientHierarchy hierarchy(*file);
  return error_from(Error::Kind::verify, [&] { verifier::verify(*file, hierarchy); });
}

TEST_CASE("the longest method passes, and lets the VM pause meanwhile") {
  ClassBuilder builder;
  builder.major = GENERATE(49, 69);
  builder.add({"(I)V", {repeated({iload_0, istore_1}, 32767), return_}});
  const auto file = builder.parse();
  LenientHierarchy hierarchy(*file);
  verifier::verify(*file, hierarchy);
  CHECK(hierarchy.yields > 50);
}

TEST_CASE("inference refuses to keep the most locals at thousands of joins") {
  ClassBuilder builder;
  builder.major = 49;
  const Bytes code = {iconst_0, wide, istore, u2(kMostLocals - 1), repeated({goto_, u2(3)}, 20000), return_};
  CHECK_THAT(verdict(builder, {.descriptor = "()V", .code = code, .max_locals = kMostLocals}), Contains("too complex"));
}

TEST_CASE("type checking refuses thousands of handlers over thousands of stores") {
  constexpr int kStores = 30000;
  ClassBuilder builder;
  builder.major = 69;
  const Bytes frame = {247, u2(2 * kStores + 1), 7, builder.class_ref("java/lang/Throwable")};
  const Method method{.descriptor = "()V",
                      .code = {repeated({iconst_0, istore_0}, kStores), return_, athrow},
                      .handlers = std::vector<ExceptionHandler>(60000, {0, 2 * kStores, 2 * kStores + 1, 0}),
                      .code_attributes = {builder.attribute("StackMapTable", table({frame}))}};
  CHECK_THAT(verdict(builder, method), Contains("too complex"));
}

TEST_CASE("lowering refuses thousands of handlers over a long method with a subroutine") {
  constexpr int kLength = 60000;
  ClassBuilder builder;
  builder.add(
      {"()V", {repeated(nop, kLength), ret, 0}, std::vector<ExceptionHandler>(60000, {0, kLength, kLength, 0})});
  const auto file = builder.parse();
  CHECK_THAT(error_from(Error::Kind::verify, [&] { RegisterCode::lower(*file, file->methods[0]); }),
             Contains("too complex"));
}

TEST_CASE("the parser refuses a huge file, and a long name in endless use") {
  ClassBuilder builder;
  const Bytes name = builder.utf8(std::string(65535, 'a'));
  for (int i = 0; i < 60000; ++i) builder.entry(Tag::class_, name);
  CHECK_THAT(error_from(Error::Kind::class_format, [&] { builder.parse(); }), Contains("128 MiB of names"));
  CHECK_THAT(error_from(Error::Kind::class_format, [] { ClassFile::parse(std::vector<std::uint8_t>(65 << 20), {}); }),
             Contains("64 MiB"));
}

}  // namespace
}  // namespace classfile::test
