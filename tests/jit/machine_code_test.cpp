#include "jit/runtime/machine_code.h"

#include <array>
#include <catch2/catch.hpp>

namespace jit {
namespace {

constexpr std::uint16_t kRbp = 6;
constexpr std::uint16_t kRsp = 7;
constexpr std::uint32_t kReturnOffset = 0x40;

struct Place {
  std::uint16_t dwarf_register;
  std::int32_t offset;
  std::uint16_t size = 8;
};

/// A section with one statepoint, in a frame of six words below the frame pointer. Places come as base, derived.
std::vector<std::uint8_t> stack_map(MachineCode::Site site, const std::vector<Place>& places) {
  std::vector<std::uint8_t> bytes;
  const auto put = [&](std::size_t size, auto... values) {
    for (const std::uint64_t value : {static_cast<std::uint64_t>(values)...})
      for (std::size_t i = 0; i < size; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * i));
  };
  put(4, 3, 1, 0, 1);  // version, functions, constants, records
  put(8, 0, 56, 1);    // address, stack size, records
  put(8, site);
  put(4, kReturnOffset);
  put(2, 0, 3 + places.size());
  for (int i = 0; i < 3; ++i) put(2, 4, 8, 0, 0, 0, 0);
  for (const Place& place : places) {
    put(2, 3, place.size, place.dwarf_register, 0);
    put(4, place.offset);
  }
  bytes.resize((bytes.size() + 7) / 8 * 8 + 8);
  return bytes;
}

const vm::Class::Owner keeper = vm::Class::allocate(0, true);

TEST_CASE("each reference in a frame is visited once, and derived pointers follow their base") {
  MachineCode code(*keeper);
  code.read_stack_maps(stack_map(1, {{kRsp, 0},
                                     {kRsp, 8},  // a derived pointer before its base
                                     {kRsp, 0},
                                     {kRsp, 0},  //
                                     {kRbp, -48},
                                     {kRbp, -48},  // the same slot by another name
                                     {kRsp, 16},
                                     {kRsp, 16},  // null
                                     {kRsp, 24, 16},
                                     {kRsp, 24, 16}}));  // a vector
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
  MachineCode code(*keeper);
  const MachineCode::Site outer = code.add_site({nullptr, 10}, MachineCode::kNoSite);
  code.add_site({nullptr, 20}, outer);
  code.read_stack_maps(stack_map(code.add_site({nullptr, 30}, outer), {}));
  std::vector<int> places;
  CHECK(code.for_each_activation({kReturnOffset}, [&](vm::Activation activation) {
    places.push_back(activation.bci);
    return true;
  }));
  CHECK(places == std::vector<int>{30, 10});
}

}  // namespace
}  // namespace jit
