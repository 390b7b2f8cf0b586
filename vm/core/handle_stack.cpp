#include "vm/core/handle_stack.h"

namespace vm {

void HandleStack::grow() {
  if (!end_.chunk->next) end_.chunk->next = std::make_unique<Chunk>();
  end_.chunk = end_.chunk->next.get();
  end_.top = end_.chunk->slots.data();
}

void HandleStack::for_each(support::FunctionRef<void(Object*&)> visit) {
  for (Chunk* chunk = &first_; chunk != end_.chunk; chunk = chunk->next.get())
    for (Object*& slot : chunk->slots) visit(slot);
  for (Object** slot = end_.chunk->slots.data(); slot != end_.top; ++slot) visit(*slot);
}

}  // namespace vm
