#include "classfile/lowering/subroutines.h"

namespace classfile {
namespace {

constexpr std::size_t kMaxAddresses = 64;

}  // namespace

void Subroutines::enter(std::uint32_t context) {
  if (context == 0)
    current_.clear();
  else
    current_ = *contexts_[context - 1];
}

std::uint32_t Subroutines::in_local(std::uint32_t local) const {
  const auto found = current_.find(local);
  if (found == current_.end()) reject_code("ret from a local that holds no return address");
  return found->second;
}

/// Keeping an address means keeping those that the code it returns to needs.
void Subroutines::keep_needed_at(std::uint32_t bci, Addresses& kept) const {
  for (const auto& [place, return_bci] : current_)
    if (place < kStack && outline_.may_return_through(place, bci) && kept.emplace(place, return_bci).second)
      keep_needed_at(return_bci, kept);
}

std::uint32_t Subroutines::context_at(std::uint32_t bci, std::span<const OperandStack::Value> stack) {
  if (!outline_.has_subroutines()) return 0;
  Addresses addresses;
  keep_needed_at(bci, addresses);
  for (std::size_t depth = 0; depth < stack.size(); ++depth) {
    if (stack[depth].type != kReturnAddress) continue;
    addresses[kStack + depth] = stack[depth].bits;
    keep_needed_at(stack[depth].bits, addresses);
  }
  if (addresses.empty()) return 0;
  if (addresses.size() > kMaxAddresses) reject_code("Subroutines nest more than 64 deep");

  const auto [entry, is_new] = numbers_.try_emplace(std::move(addresses), contexts_.size() + 1);
  if (is_new) contexts_.push_back(&entry->first);
  return entry->second;
}

}  // namespace classfile
