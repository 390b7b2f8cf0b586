#include "jit/runtime/machine_code.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "support/fatal.h"

namespace jit {
namespace {

// Version 3 of LLVM's stack map format: https://llvm.org/docs/StackMaps.html

struct Header {
  std::uint8_t version;
  std::uint32_t function_count;
  std::uint32_t constant_count;
  std::uint32_t record_count;
};

struct Function {
  std::uint64_t address;
  std::uint64_t stack_size;  ///< with the saved frame pointer
  std::uint64_t record_count;
};

struct Record {
  std::uint64_t id;
  std::uint32_t return_offset;
  std::uint16_t reserved;
  std::uint16_t location_count;
};

struct Location {
  enum class Kind : std::uint8_t { in_register = 1, direct, indirect, constant, pooled_constant };

  Kind kind;
  std::uint16_t size;
  std::uint16_t dwarf_register;
  std::int32_t offset;

  bool is_constant() const { return kind >= Kind::constant; }
};

constexpr std::uint16_t kFramePointer = 6;
constexpr std::uint16_t kStackPointer = 7;
/// A statepoint's locations start with its convention, its flags and its count of deopt values, of which we have none.
constexpr std::size_t kLeadingConstants = 3;

class Reader {
public:
  explicit Reader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  template <class T>
  T read() {
    support::check(position_ + sizeof(T) <= bytes_.size(), "a stack map is cut short");
    T value;
    std::memcpy(&value, &bytes_[position_], sizeof(T));
    position_ += sizeof(T);
    return value;
  }
  void skip(std::size_t count) { position_ += count; }
  void align() { position_ = (position_ + 7) & ~std::size_t{7}; }

private:
  std::span<const std::uint8_t> bytes_;
  std::size_t position_ = 0;
};

std::int32_t frame_offset(const Location& location, const Function& function) {
  support::check(location.kind == Location::Kind::indirect, "a reference is not on the stack at a safepoint");
  if (location.dwarf_register == kFramePointer) return location.offset;
  support::check(location.dwarf_register == kStackPointer && function.stack_size < INT32_MAX,
                 "a compiled frame has no fixed size");
  return location.offset - static_cast<std::int32_t>(function.stack_size - sizeof(void*));
}

}  // namespace

MachineCode::Site MachineCode::add_site(vm::Activation activation, Site caller) {
  sites_.push_back({activation, caller});
  return static_cast<Site>(sites_.size() - 1);
}

void MachineCode::read_stack_maps(std::span<const std::uint8_t> section) {
  Reader reader(section);
  const auto header = reader.read<Header>();
  support::check(header.version == 3 && header.function_count == 1, "unexpected stack map section");
  const auto function = reader.read<Function>();
  reader.skip(header.constant_count * sizeof(std::uint64_t));

  for (std::uint32_t i = 0; i < header.record_count; ++i) {
    const auto record = reader.read<Record>();
    reader.skip(kLeadingConstants * sizeof(Location));
    std::set<Root> roots;
    for (std::size_t next = kLeadingConstants; next < record.location_count; next += 2) {
      const auto base = reader.read<Location>();
      const auto derived = reader.read<Location>();
      if (base.is_constant() || derived.is_constant()) continue;
      // A location may hold a vector of references.
      for (std::int32_t lane = 0; lane < derived.size; lane += sizeof(gc::Address))
        roots.insert({frame_offset(base, function) + lane % base.size, frame_offset(derived, function) + lane});
    }
    reader.align();
    reader.skip(sizeof(std::uint64_t));  // an empty list of live-out registers, padded

    safepoints_.push_back({record.return_offset, static_cast<Site>(record.id),
                           static_cast<std::uint32_t>(roots_.size()), static_cast<std::uint32_t>(roots.size())});
    roots_.insert(roots_.end(), roots.begin(), roots.end());
  }
  std::ranges::sort(safepoints_, {}, &Safepoint::return_offset);
  roots_.shrink_to_fit();
}

const MachineCode::Safepoint& MachineCode::safepoint_of(const vm::CompiledFrame& frame) const {
  const std::uintptr_t offset = frame.return_address - start();
  const auto found = std::ranges::lower_bound(safepoints_, offset, {}, &Safepoint::return_offset);
  support::check(found != safepoints_.end() && found->return_offset == offset, "a compiled frame is at no safepoint");
  return *found;
}

bool MachineCode::for_each_activation(const vm::CompiledFrame& frame,
                                      support::FunctionRef<bool(vm::Activation)> visit) const {
  for (Site site = safepoint_of(frame).site; site != kNoSite; site = sites_[site].caller)
    if (!visit(sites_[site].activation)) return false;
  return true;
}

void MachineCode::visit_roots(const vm::CompiledFrame& frame, support::FunctionRef<void(gc::Address&)> visit) const {
  const auto word_at = [&](std::int32_t offset) -> std::uintptr_t& {
    return *reinterpret_cast<std::uintptr_t*>(frame.frame_pointer + offset);
  };
  const Safepoint& safepoint = safepoint_of(frame);
  const auto roots = std::span(roots_).subspan(safepoint.first_root, safepoint.root_count);
  for (auto root = roots.begin(); root != roots.end();) {
    const std::int32_t base = root->base;
    const std::uintptr_t before = word_at(base);
    if (before != 0) visit(reinterpret_cast<gc::Address&>(word_at(base)));
    for (; root != roots.end() && root->base == base; ++root)
      if (root->derived != base) word_at(root->derived) += word_at(base) - before;
  }
}

}  // namespace jit
