#include "jit/backend/stack_maps.h"

#include <llvm/Object/StackMapParser.h>

#include "support/fatal.h"

namespace jit {
namespace {

using StackMaps = llvm::StackMapParser<llvm::endianness::little>;
using Location = StackMaps::LocationAccessor;
using LocationKind = StackMaps::LocationKind;

// As DWARF numbers them.
constexpr std::uint16_t kFramePointer = 6;
constexpr std::uint16_t kStackPointer = 7;
/// A statepoint's locations start with its convention, its flags and its count of deopt values, of which we have none.
constexpr unsigned kLeadingConstants = 3;

bool is_constant(const Location& location) {
  return location.getKind() == LocationKind::Constant || location.getKind() == LocationKind::ConstantIndex;
}

/// `frame_size` includes the saved frame pointer.
std::int32_t frame_offset(const Location& location, std::uint64_t frame_size) {
  support::check(location.getKind() == LocationKind::Indirect, "a reference is not on the stack at a safepoint");
  if (location.getDwarfRegNum() == kFramePointer) return location.getOffset();
  support::check(location.getDwarfRegNum() == kStackPointer && frame_size < INT32_MAX,
                 "a compiled frame has no fixed size");
  return location.getOffset() - static_cast<std::int32_t>(frame_size - sizeof(void*));
}

}  // namespace

void read_stack_maps(llvm::ArrayRef<std::uint8_t> section, MachineCode& code) {
  llvm::cantFail(StackMaps::validateHeader(section));
  const StackMaps maps(section);
  const std::uint64_t frame_size = maps.getFunction(0).getStackSize();
  for (const auto& record : maps.records()) {
    std::vector<MachineCode::Root> roots;
    for (unsigned next = kLeadingConstants; next < record.getNumLocations(); next += 2) {
      const Location base = record.getLocation(next);
      const Location derived = record.getLocation(next + 1);
      if (is_constant(base) || is_constant(derived)) continue;
      // A location may hold a vector of references.
      const auto base_size = static_cast<std::int32_t>(base.getSizeInBytes());
      for (std::int32_t lane = 0; lane < std::int32_t(derived.getSizeInBytes()); lane += sizeof(gc::Address))
        roots.push_back({frame_offset(base, frame_size) + lane % base_size, frame_offset(derived, frame_size) + lane});
    }
    code.add_safepoint(record.getInstructionOffset(), static_cast<MachineCode::Site>(record.getID()), std::move(roots));
  }
}

}  // namespace jit
