#include <array>
#include <catch2/catch.hpp>

#include "jit/runtime/machine_code.h"

namespace jit {
namespace {

constexpr std::uint32_t kReturnOffset = 0x40;

gc::Slot keeper;

TEST_CASE("each reference in a frame is visited once, and derived pointers follow their base") {
  MachineCode code(keeper, {});
  code.add_safepoint(kReturnOffset + 8, 1, {{-8, -8}});
  code.add_safepoint(kReturnOffset, 1, {{-48, -40}, {-48, -48}, {-32, -32}, {-24, -24}, {-16, -16}});
  std::array<std::uintptr_t, 6> words{1000, 1012, 0, 2000, 3000, 4000};
  std::vector<std::uintptr_t> visited;
  code.visit_roots({kReturnOffset, vm::to_word(words.data() + words.size())}, [&](gc::Address& root) {
    visited.push_back(std::uintptr_t(root));
    root = gc::Address{visited.back() + 500};
  });
  CHECK(visited == std::vector<std::uintptr_t>{1000, 2000, 3000});
  CHECK(words == std::array<std::uintptr_t, 6>{1500, 1512, 0, 2500, 3500, 4000});
}

TEST_CASE("a safepoint names the methods inlined there, innermost first") {
  MachineCode code(keeper, {});
  const MachineCode::Site outer = code.add_site({nullptr, 10}, MachineCode::kNoSite);
  code.add_site({nullptr, 20}, outer);
  code.add_safepoint(kReturnOffset, code.add_site({nullptr, 30}, outer), {});
  std::vector<int> places;
  CHECK(code.for_each_activation({kReturnOffset}, [&](vm::Activation activation) {
    places.push_back(activation.bci);
    return true;
  }));
  CHECK(places == std::vector<int>{30, 10});
}

}  // namespace
}  // namespace jit
