/// Tables that no assembler would write. The verifier's other rules are tested in tests/java/verifier.
#include <catch2/catch.hpp>

#include "tests/classfile/class_builder.h"
#include "tests/classfile/lenient_hierarchy.h"

namespace classfile::test {

TEST_CASE("a bad uninitialized type does not earn a truncated stack map the second chance of version 50") {
  ClassBuilder builder;
  builder.major = 50;
  const Bytes made_by_no_new = {64, 8, u2(0)};
  const Bytes truncated = {247};
  builder.add({.descriptor = "()V",
               .code = {Opcode::return_},
               .code_attributes = {builder.attribute("StackMapTable", table({made_by_no_new, truncated}))}});
  const auto file = builder.parse();
  LenientHierarchy hierarchy(*file);
  CHECK_THAT(error_from(Error::Kind::class_format, [&] { verifier::verify(*file, hierarchy); }),
             Catch::Contains("beyond the end"));
}

}  // namespace classfile::test
