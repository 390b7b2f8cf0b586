#include "vm/objects/sampling.h"

#include <catch2/catch.hpp>

TEST_CASE("a small sample stands for about an interval, and a large one for itself") {
  CHECK(std::lround(vm::sample_weight(64, 512 << 10)) == 524'320);
  CHECK(std::lround(vm::sample_weight(512 << 10, 512 << 10)) == 829'411);
  CHECK(std::lround(vm::sample_weight(64 << 20, 512 << 10)) == 64 << 20);
}
