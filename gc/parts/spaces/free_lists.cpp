#include "gc/parts/spaces/free_lists.h"

#include <algorithm>
#include <bit>

namespace gc {
namespace {

constexpr std::size_t kLargestExact = 256;

std::size_t class_of(std::size_t size) {
  if (size < kLargestExact) return size / 8;
  return std::min<std::size_t>(63, kLargestExact / 8 + std::bit_width(size / kLargestExact) - 1);
}

}  // namespace

void FreeLists::add(Span chunk) {
  if (!chunk) return;
  lists_[class_of(chunk.size())].push_back(chunk);
  occupied_ |= std::uint64_t{1} << class_of(chunk.size());
}

Span FreeLists::take(std::size_t least, std::size_t wanted) {
  const std::size_t own = class_of(least);
  if (!lists_[own].empty() && lists_[own].back().size() >= least)
    return split(own, lists_[own].size() - 1, least, wanted);
  if (const std::uint64_t larger = occupied_ >> own >> 1) {
    const std::size_t next = own + 1 + std::countr_zero(larger);
    return split(next, lists_[next].size() - 1, least, wanted);
  }
  // A class of many sizes may hold a fit further down. Giving up early could fail a large object for nothing.
  constexpr std::size_t kLongestSearch = 64;
  const std::size_t count = lists_[own].size();
  const std::size_t stop = least > kLargestExact * kLongestSearch ? 0 : count - std::min(count, kLongestSearch);
  for (std::size_t index = count; index-- > stop;)
    if (lists_[own][index].size() >= least) return split(own, index, least, wanted);
  return {};
}

Span FreeLists::split(std::size_t size_class, std::size_t index, std::size_t least, std::size_t wanted) {
  std::vector<Span>& list = lists_[size_class];
  Span chunk = list[index];
  list[index] = list.back();
  list.pop_back();
  if (list.empty()) occupied_ &= ~(std::uint64_t{1} << size_class);
  const Span front = chunk.take(least, wanted);
  add(chunk);
  return front;
}

void FreeLists::clear() { *this = {}; }

}  // namespace gc
