#pragma once

#include <array>
#include <memory>

#include "support/function_ref.h"

namespace vm {

struct Object;

/// The roots that a thread's C++ and JNI code holds. A slot stays where it is until the stack is cut below it.
class HandleStack {
  struct Chunk {
    std::array<Object*, 126> slots;
    std::unique_ptr<Chunk> next;
  };

public:
  struct Mark {
    Chunk* chunk;
    Object** top;
  };

  HandleStack() = default;
  HandleStack(const HandleStack&) = delete;

  Object** push(Object* object) {
    if (end_.top == end_.chunk->slots.end()) [[unlikely]]
      grow();
    *end_.top = object;
    return end_.top++;
  }
  Mark mark() const { return end_; }
  void cut(Mark mark) { end_ = mark; }
  void clear() {
    end_ = {&first_, first_.slots.data()};
    while (first_.next) first_.next = std::move(first_.next->next);
  }

  void for_each(support::FunctionRef<void(Object*&)> visit);

private:
  void grow();

  Chunk first_;
  Mark end_{&first_, first_.slots.data()};
};

}  // namespace vm
