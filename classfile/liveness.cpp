#include "classfile/liveness.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

namespace classfile {
namespace {

using Word = std::uint64_t;
using Set = std::span<Word>;
constexpr std::size_t kWordBits = 64;

Word bit(std::size_t variable) { return Word{1} << variable % kWordBits; }

void add_all(Set to, Set from) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] |= from[i];
}

}  // namespace

/// Backward dataflow with a work list. The sets only grow, so it ends.
class Liveness::Solver {
public:
  Solver(const RegisterCode& code, Liveness& result)
      : code_(code),
        result_(result),
        size_(code.instructions.size()),
        is_local_(code.find_locals()),
        last_edge_to_(size_, kNoEdge),
        pending_(size_),
        is_pending_(size_, true) {}

  void solve() {
    number_variables();
    find_predecessors();
    result_.words_per_set_ = (result_.variables_.size() + kWordBits - 1) / kWordBits;
    result_.sets_.resize(2 * size_ * result_.words_per_set_);
    scratch_.resize(result_.words_per_set_);

    // The last instruction comes first, so code without loops takes one pass.
    std::iota(pending_.begin(), pending_.end(), 0);
    while (!pending_.empty()) {
      const std::uint32_t index = pending_.back();
      pending_.pop_back();
      is_pending_[index] = false;
      if (update(index)) revisit_predecessors(index);
    }
  }

private:
  struct Edge {
    std::uint32_t from;
    std::uint32_t previous;  ///< another edge to the same instruction
  };
  static constexpr std::uint32_t kNoEdge = ~0U;

  void number_variables() {
    std::vector<std::uint16_t> types_read(code_.register_count);
    for (const Instruction& instruction : code_.instructions)
      code_.for_each_input(instruction, [&](Operand input) { types_read[input.reg] |= 1 << int(input.type); });
    first_variable_.reserve(code_.register_count + 1);
    for (std::uint32_t reg = 0; reg < code_.register_count; ++reg) {
      first_variable_.push_back(result_.variables_.size());
      for (unsigned types = types_read[reg]; types != 0; types &= types - 1)
        result_.variables_.push_back({Register(reg), Type(std::countr_zero(types))});
    }
    first_variable_.push_back(result_.variables_.size());
  }

  void find_predecessors() {
    edges_.reserve(size_ + size_ / 4);
    for (std::uint32_t index = 0; index < size_; ++index)
      code_.for_each_successor(index, [&](std::uint32_t successor) {
        edges_.push_back({index, last_edge_to_[successor]});
        last_edge_to_[successor] = edges_.size() - 1;
      });
  }

  Set set(std::size_t number) { return Set(result_.sets_).subspan(number * scratch_.size(), scratch_.size()); }
  Set before(std::size_t index) { return set(2 * index); }
  Set across(std::size_t index) { return set(2 * index + 1); }

  void add(Set live, Operand operand) const {
    std::size_t variable = first_variable_[operand.reg];
    while (result_.variables_[variable].type != operand.type) ++variable;
    live[variable / kWordBits] |= bit(variable);
  }

  /// Returns whether the register was live, as any type.
  bool remove(Set live, Register reg) const {
    bool was_live = false;
    for (std::size_t variable = first_variable_[reg]; variable < first_variable_[reg + 1]; ++variable) {
      was_live |= (live[variable / kWordBits] & bit(variable)) != 0;
      live[variable / kWordBits] &= ~bit(variable);
    }
    return was_live;
  }

  bool stores_reference(const Instruction& move) const {
    return move.type == Type::reference && is_local_[move.dst] && !is_local_[move.a];
  }

  /// Returns whether more is now live before the instruction.
  bool update(std::uint32_t index) {
    const Instruction& instruction = code_.instructions[index];
    const Set live = scratch_;
    std::fill(live.begin(), live.end(), 0);
    code_.for_each_successor(index, [&](std::uint32_t successor) { add_all(live, before(successor)); });
    const bool result_is_read = instruction.result_type() != Type::void_ && remove(live, instruction.dst);
    // A handler sees the old value of dst, so that may be live after all.
    code_.for_each_handler(index, [&](const Handler& handler) { add_all(live, before(handler.target)); });
    add_all(across(index), live);

    const bool is_dead_move = instruction.op == Op::move && !result_is_read && !stores_reference(instruction);
    if (!is_dead_move) code_.for_each_input(instruction, [&](Operand input) { add(live, input); });
    const bool grew = !std::equal(live.begin(), live.end(), before(index).begin());
    add_all(before(index), live);
    return grew;
  }

  void revisit(std::uint32_t index) {
    if (is_pending_[index]) return;
    is_pending_[index] = true;
    pending_.push_back(index);
  }

  void revisit_predecessors(std::uint32_t index) {
    for (std::uint32_t edge = last_edge_to_[index]; edge != kNoEdge; edge = edges_[edge].previous)
      revisit(edges_[edge].from);
    if (code_.instructions[index].op != Op::catch_) return;
    for (const Handler& handler : code_.handlers)
      if (handler.target == index)
        for (std::uint32_t covered = handler.start; covered < handler.end; ++covered) revisit(covered);
  }

  const RegisterCode& code_;
  Liveness& result_;
  std::size_t size_;
  std::vector<bool> is_local_;
  std::vector<std::uint32_t> first_variable_;  ///< by register, with one for the end
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> last_edge_to_;
  std::vector<std::uint32_t> pending_;
  std::vector<bool> is_pending_;
  std::vector<Word> scratch_;
};

Liveness::Liveness(const RegisterCode& code) { Solver(code, *this).solve(); }

void Liveness::for_each_live_before(std::uint32_t index, support::FunctionRef<void(Operand)> visit) const {
  for_each_in_set(2 * std::size_t{index}, visit);
}

void Liveness::for_each_live_across(std::uint32_t index, support::FunctionRef<void(Operand)> visit) const {
  for_each_in_set(2 * std::size_t{index} + 1, visit);
}

void Liveness::for_each_in_set(std::size_t set, support::FunctionRef<void(Operand)> visit) const {
  for (std::size_t word = 0; word < words_per_set_; ++word)
    for (Word bits = sets_[set * words_per_set_ + word]; bits != 0; bits &= bits - 1)
      visit(variables_[word * kWordBits + std::countr_zero(bits)]);
}

}  // namespace classfile
