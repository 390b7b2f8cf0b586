/// Xbyak, with what a compiler that must finish in microseconds needs besides: labels that are only numbers, paths
/// that wait to be placed after the rest, and a way to take back what was written.
#pragma once

#include <xbyak/xbyak.h>

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace vm::baseline {

/// As the processor numbers them.
enum class When : std::uint8_t {
  overflow = 0,
  below = 2,
  above_equal = 3,
  equal = 4,
  not_equal = 5,
  below_equal = 6,
  above = 7,
  negative = 8,
  unordered = 10,
  less = 12,
  greater_equal = 13,
  less_equal = 14,
  greater = 15,
};
constexpr When operator!(When when) { return When(std::uint8_t(when) ^ 1); }

enum class Label : std::uint32_t { none = UINT32_MAX };

/// The code may be copied anywhere. Throws Xbyak::Error if the buffer is too small.
class Assembler : public Xbyak::CodeGenerator {
public:
  explicit Assembler(std::span<std::uint8_t> buffer) : CodeGenerator(buffer.size(), buffer.data()) {}

  std::uint32_t here() const { return static_cast<std::uint32_t>(getSize()); }
  Label new_label() {
    positions_.push_back(0);
    return Label(positions_.size() - 1);
  }
  void bind(Label label) { bind(label, here()); }
  void bind(Label label, std::uint32_t position) { positions_[std::size_t(label)] = position; }
  std::uint32_t position_of(Label label) const { return positions_[std::size_t(label)]; }

  /// The last four bytes become the distance from their end to the label.
  void refer_to(Label label) { references_.push_back({here(), label}); }
  void go_to(Label label) {
    db(0xe9, 5);
    refer_to(label);
  }
  void go_if(When when, Label label) {
    db(0x800f | std::uint8_t(when) << 8, 6);
    refer_to(label);
  }

  /// Goes to the label of the case whose key is in the lower half of `key`. The cases are sorted. Loses both registers.
  using Case = std::pair<std::int32_t, Label>;
  void search_cases(const Xbyak::Reg64& key, const Xbyak::Reg64& spare, std::span<const Case> cases, Label otherwise);

  /// Where `write` will put a path that seldom runs, out of the way of the others.
  Label aside(std::function<void()> write) { return asides_.emplace_back(new_label(), std::move(write)).first; }
  void write_asides() {
    // One may add more.
    for (std::size_t index = 0; index < asides_.size(); ++index) {
      const auto [label, write] = std::move(asides_[index]);
      bind(label);
      write();
    }
    asides_.clear();
  }

  struct Mark {
    std::size_t size, references, asides;
  };
  Mark mark() const { return {getSize(), references_.size(), asides_.size()}; }
  void go_back_to(const Mark& mark) {
    setSize(mark.size);
    references_.resize(mark.references);
    asides_.resize(mark.asides);
  }

  std::span<const std::uint8_t> finish() {
    for (const auto [end, label] : references_) rewrite(end - 4, position_of(label) - end, 4);
    return {getCode(), getSize()};
  }

private:
  struct Reference {
    std::uint32_t end;
    Label label;
  };
  std::vector<std::uint32_t> positions_;
  std::vector<Reference> references_;
  std::vector<std::pair<Label, std::function<void()>>> asides_;
};

}  // namespace vm::baseline
