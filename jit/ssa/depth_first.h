#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace jit {

/// The blocks that `entry` reaches. B has an `id` below `block_count`, and `successors`.
template <class B>
std::vector<B*> reverse_postorder(B* entry, std::size_t block_count) {
  std::vector<B*> order;
  std::vector<bool> is_seen(block_count);
  std::vector<std::pair<B*, std::size_t>> path{{entry, 0}};
  is_seen[entry->id] = true;
  while (!path.empty()) {
    auto& [block, next] = path.back();
    if (next == block->successors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (B* successor = block->successors[next++]; !is_seen[successor->id]) {
      is_seen[successor->id] = true;
      path.emplace_back(successor, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

/// Marks the blocks from which `latch` can be reached without passing `header`, and `header` itself.
template <class B>
void mark_loop_body(B* header, B* latch, std::vector<bool>& body) {
  body[header->id] = true;
  for (std::vector<B*> work{latch}; !work.empty();) {
    B* block = work.back();
    work.pop_back();
    if (body[block->id]) continue;
    body[block->id] = true;
    work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
  }
}

}  // namespace jit
