#include "jit/quick/registers.h"

#include <algorithm>

#include "jit/quick/preparation.h"
#include "support/fatal.h"

namespace jit::quick {
namespace {

using Xbyak::Operand;

/// The callee-saved ones are last.
constexpr std::array<Place, 12> kGeneralRegisters{Operand::RAX, Operand::RCX, Operand::RDX, Operand::RSI,
                                                  Operand::R8,  Operand::R9,  Operand::R10, Operand::RBX,
                                                  Operand::R12, Operand::R13, Operand::R14, Operand::R15};
constexpr std::array<Place, 15> kVectorRegisters{16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30};
/// Left free at the head of a loop, for what its body computes.
constexpr std::size_t kSpareInLoop = 3;

bool is_phi_of(const Node* value, const Block& block) { return value->op == Op::phi && value->block == &block; }

}  // namespace

Registers::Registers(const Graph& graph, const Layout& layout, const Lifetimes& lifetimes, Assembler& out)
    : layout_(layout),
      lifetimes_(lifetimes),
      out_(out),
      uses_callee_saved_(layout.has_loop_without_calls()),
      states_(graph.block_count()),
      register_of_(graph.node_count(), kNowhere),
      is_saved_(graph.node_count()) {
  states_[layout.order().front()->id].emplace();
}

std::int32_t Registers::slot_offset(std::int32_t slot) const {
  return -kWordSize * (slot + 2 + (uses_callee_saved_ ? std::int32_t{kCalleeSaved.size()} : 0));
}

Registers::Held Registers::held(const Node* value) const {
  return {value, register_of_[value->id], slot_offset(lifetimes_.slot_of(*value)), is_saved_[value->id]};
}

Source Registers::source_of(const Node* value) const {
  if (value->op == Op::thread) return {kThreadRegister};
  if (register_of_[value->id] != kNowhere) return {register_of_[value->id]};
  return value->block ? Source{held(value).slot} : Source{.constant = value};
}

std::span<const Place> Registers::candidates(Type type) const {
  if (is_real(type)) return kVectorRegisters;
  return std::span(kGeneralRegisters).first(kGeneralRegisters.size() - (uses_callee_saved_ ? 0 : kCalleeSaved.size()));
}

Place Registers::free_register(Type type) const {
  for (const Place reg : candidates(type))
    if (!holders_[reg] && !is_busy_[reg]) return reg;
  return kNowhere;
}

void Registers::occupy(Place reg, const Node* value) {
  holders_[reg] = value;
  register_of_[value->id] = reg;
  out_.vectors_end = std::max(out_.vectors_end, reg + 1);
}

void Registers::vacate(Place reg) {
  if (const Node* value = std::exchange(holders_[reg], nullptr)) register_of_[value->id] = kNowhere;
}

void Registers::save(const Node* value) {
  if (!value->block || is_saved_[value->id]) return;
  out_.move(held(value).slot, source_of(value));
  is_saved_[value->id] = true;
}

Place Registers::temporary(Type type) {
  Place reg = free_register(type);
  if (reg == kNowhere) {
    const auto dispensability = [&](Place each) -> std::int64_t {
      if (is_busy_[each]) return -1;
      if (!holders_[each]->block) return INT64_MAX;
      return 2 * std::int64_t{lifetimes_.distance_to_use(*holders_[each], *node_)} + is_saved_[holders_[each]->id];
    };
    reg = std::ranges::max(candidates(type), {}, dispensability);
    support::check(!is_busy_[reg], "an instruction needs more registers than there are");
    save(holders_[reg]);
    vacate(reg);
  }
  is_busy_[reg] = true;
  return reg;
}

Place Registers::use(Node* value) {
  const Source source = source_of(value);
  if (!source.constant && source.place >= 0) {
    is_busy_[source.place] = true;
    return source.place;
  }
  const Place reg = temporary(value->type);
  out_.move(reg, source);
  occupy(reg, value);
  return reg;
}

Place Registers::copy_of(Node* value) {
  if (const Place own = register_of_[value->id]; own != kNowhere && is_last_use(value)) {
    is_busy_[own] = true;
    return own;
  }
  const Place reg = temporary(value->type);
  out_.move(reg, source_of(value));
  return reg;
}

void Registers::claim(Place reg) {
  is_busy_[reg] = true;
  const Node* value = holders_[reg];
  if (!value) return;
  const Place other = free_register(value->type);
  other == kNowhere ? save(value) : out_.move(other, {reg});
  vacate(reg);
  if (other != kNowhere) occupy(other, value);
}

void Registers::define(const Node& value, Place reg) {
  vacate(reg);
  occupy(reg, &value);
  is_saved_[value.id] = false;
  live_.push_back(&value);
}

Place Registers::define() {
  drop_ending(true);
  is_busy_.reset();
  const Place reg = temporary(node_->type);
  define_in(reg);
  return reg;
}

bool Registers::is_last_use(const Node* value) const {
  return std::ranges::count(lifetimes_.ending_at(*node_), value) != 0;
}

void Registers::drop_ending(bool keeps_result) {
  for (const Node* value : lifetimes_.ending_at(*node_)) {
    if (keeps_result && value == node_) continue;
    if (register_of_[value->id] != kNowhere) vacate(register_of_[value->id]);
    std::erase(live_, value);
  }
}

void Registers::end() {
  drop_ending(false);
  is_busy_.reset();
}

bool Registers::survives_call(Place reg) const {
  return std::ranges::count(kCalleeSaved, reg) != 0 &&
         !(node_->is_safepoint() && holders_[reg]->type == Type::reference);
}

void Registers::save_for_call() {
  for (Place reg = 0; reg < kRegisterCount; ++reg)
    if (holders_[reg] && !survives_call(reg) && !is_last_use(holders_[reg])) save(holders_[reg]);
}

void Registers::forget_for_call() {
  drop_ending(true);
  for (Place reg = 0; reg < kRegisterCount; ++reg)
    if (holders_[reg] && !survives_call(reg)) vacate(reg);
}

std::vector<Registers::Held> Registers::live_values() {
  for (Place reg = 0; reg < kRegisterCount; ++reg)
    if (holders_[reg] && !holders_[reg]->block) vacate(reg);
  std::vector<Held> values(live_.size());
  std::ranges::transform(live_, values.begin(), [&](const Node* value) { return held(value); });
  return values;
}

void Registers::enter(const Block& block) {
  for (Place reg = 0; reg < kRegisterCount; ++reg) vacate(reg);
  live_.clear();
  for (const Held& each : *states_[block.id]) {
    live_.push_back(each.value);
    is_saved_[each.value->id] = each.is_saved;
    if (each.reg != kNowhere) occupy(each.reg, each.value);
  }
  if (block.predecessors.size() == 1) states_[block.id].reset();
}

std::vector<Move> Registers::moves_for_edge(const Block& from, const Block& to) {
  std::optional<State>& state = states_[to.id];
  if (!state) state = state_for(from, to);
  if (to.predecessors.size() == 1) return {};

  const std::size_t edge = edge_between(from, to);
  std::vector<Move> moves;
  for (const Held& wanted : *state) {
    const Node* value = is_phi_of(wanted.value, to) ? wanted.value->inputs[edge] : wanted.value;
    if (wanted.reg != kNowhere && wanted.reg != source_of(value).place) moves.push_back({wanted.reg, source_of(value)});
    if (wanted.is_saved && !(value->block && is_saved_[value->id] && held(value).slot == wanted.slot))
      moves.push_back({wanted.slot, source_of(value)});
  }
  return moves;
}

Registers::State Registers::state_for(const Block& from, const Block& to) const {
  State state;
  state.reserve(lifetimes_.live_into(to).size() + phis_of(to).size());
  for (const Node* value : lifetimes_.live_into(to)) state.push_back(held(value));
  if (to.predecessors.size() == 1) return state;

  // Other paths would have to load what is in a register here.
  for (Held& each : state)
    if (each.is_saved && lifetimes_.distance_to_use(*each.value, *to.nodes.front()) == Lifetimes::kNoUse)
      each.reg = kNowhere;
  const std::size_t first_phi = state.size();
  for (const Node* phi : phis_of(to)) {
    const Place arriving = register_of_[phi->inputs[edge_between(from, to)]->id];
    const bool is_free = std::ranges::count(state, arriving, &Held::reg) == 0;
    state.push_back({phi, is_free ? arriving : kNowhere, held(phi).slot, false});
  }
  if (const Layout::Loop* loop = layout_.loop_headed_by(to)) {
    fit_to_loop(state, to, *loop);
  } else {
    for (Held& phi : std::span(state).subspan(first_phi))
      if (phi.reg == kNowhere) add_register(state, phi, kNowhere, 0);
  }
  for (Held& each : state) each.is_saved |= each.reg == kNowhere;
  return state;
}

/// The registers go to the values that the loop uses most. What it never changes is saved once, before it.
void Registers::fit_to_loop(State& state, const Block& header, const Layout::Loop& loop) const {
  struct Claim {
    double weight;
    Held* value;
    Place previous;
  };
  std::vector<Claim> claims;
  for (Held& each : state) {
    const bool changes = is_phi_of(each.value, header);
    double weight = 0;
    for (const Node* user : lifetimes_.users_of(*each.value))
      if (loop.body[user->block->id]) weight += user->block->frequency;
    const Place previous = std::exchange(each.reg, kNowhere);
    if (weight > 0.1 * header.frequency && (changes || !loop.makes_calls))
      claims.push_back({changes ? 2 * weight : weight, &each, previous});
    each.is_saved = !changes;
  }
  std::ranges::sort(claims, std::greater(), &Claim::weight);
  for (const Claim& claim : claims) add_register(state, *claim.value, claim.previous, kSpareInLoop);
}

void Registers::add_register(State& state, Held& value, Place preferred, std::size_t spare) const {
  std::bitset<kRegisterCount + 1> is_taken;
  for (const Held& each : state) is_taken[each.reg] = true;
  std::vector<Place> free;
  for (const Place reg : candidates(value.value->type))
    if (!is_taken[reg]) free.push_back(reg);
  if (free.size() > spare) value.reg = std::ranges::count(free, preferred) != 0 ? preferred : free.back();
}

}  // namespace jit::quick
