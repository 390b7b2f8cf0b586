#include "gc/collectors/concurrent/tracing/worklist.h"

namespace gc::concurrent {
namespace {

/// Taking a page's postponed objects reads all of its bits, which costs about as much as scanning this many.
constexpr std::size_t kWorthPostponing = 64;

}  // namespace

bool Worklist::refill() {
  if (stack.empty() && !take_postponed() && !queue_.take(stack)) return false;
  postpones_ |= stack.size() > deep_stack_;
  return true;
}

bool Worklist::take_postponed() {
  if (duties_.empty()) return false;
  postponed_.take(*duties_.front(), [&](std::uintptr_t object) { stack.push_back(object); });
  duties_.pop_front();
  postpones_ = stack.size() >= kWorthPostponing;
  return true;
}

/// Gives away half of the duties, or else the bottom half of the stack, which tends to lead to the most work.
void Worklist::share_if_wanted() {
  if (!queue_.is_wanted()) return;
  MarkStack half;
  move_duties(duties_.size() / 2, half);
  if (half.empty()) {
    const auto middle = stack.begin() + std::ptrdiff_t(stack.size() / 2);
    half.assign(stack.begin(), middle);
    stack.erase(stack.begin(), middle);
  }
  queue_.publish(half);
}

void Worklist::leave() {
  move_duties(duties_.size(), stack);
  queue_.leave(stack);
}

void Worklist::move_duties(std::size_t count, MarkStack& to) {
  for (; count > 0; --count, duties_.pop_back()) to.push_back(duties_.back()->start | kDutyTag);
}

}  // namespace gc::concurrent
