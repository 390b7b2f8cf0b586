/// Unsafe on blocks of memory, inside primitive arrays or outside the heap; and closing a shared Arena.
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <unordered_set>

#include "runtime/natives/table.h"
#include "vm/execution/raw_memory.h"
#include "vm/execution/stack_walk.h"
#include "vm/threads/safepoints.h"

namespace runtime {
namespace {

using Unsafe = Word;

void* allocate(Thread& /*thread*/, Unsafe /*unsafe*/, std::size_t size) { return std::malloc(size); }
void* reallocate(Thread& /*thread*/, Unsafe /*unsafe*/, void* block, std::size_t size) {
  return std::realloc(block, size);
}
void release(Thread& /*thread*/, Unsafe /*unsafe*/, void* block) { std::free(block); }

/// Valid until the next safepoint. With a null base, the offset is the address.
char* address(Handle base, std::size_t offset) { return reinterpret_cast<char*>(to_word(*base) + offset); }

/// Polls between pieces, so that a long operation holds up no pause.
void in_pieces(Thread& thread, std::size_t size, bool backwards,
               support::FunctionRef<void(std::size_t start, std::size_t length)> work) {
  constexpr std::size_t kPiece = 128 * 1024;  // some tens of microseconds
  for (std::size_t done = 0; done < size; done += kPiece) {
    if (done != 0) thread.poll();
    const std::size_t length = std::min(kPiece, size - done);
    access_raw_memory(thread, [&] { work(backwards ? size - done - length : done, length); });
  }
}

void fill(Thread& thread, Unsafe /*unsafe*/, Handle base, std::size_t offset, std::size_t size, std::int8_t value) {
  in_pieces(thread, size, false,
            [&](std::size_t start, std::size_t length) { std::memset(address(base, offset + start), value, length); });
}

void copy(Thread& thread, Unsafe /*unsafe*/, Handle from, std::size_t from_offset, Handle to, std::size_t to_offset,
          std::size_t size) {
  in_pieces(thread, size, to_offset > from_offset, [&](std::size_t start, std::size_t length) {
    std::memmove(address(to, to_offset + start), address(from, from_offset + start), length);
  });
}

/// In a form that the compiler vectorises.
template <class T, class Swap>
void swap_each(char* memory, std::size_t size, Swap swap) {
  for (std::size_t offset = 0; offset < size; offset += sizeof(T)) {
    T element;
    std::memcpy(&element, memory + offset, sizeof element);
    element = swap(element);
    std::memcpy(memory + offset, &element, sizeof element);
  }
}

void copy_swapping(Thread& thread, Unsafe unsafe, Handle from, std::size_t from_offset, Handle to,
                   std::size_t to_offset, std::size_t size, std::size_t element_size) {
  copy(thread, unsafe, from, from_offset, to, to_offset, size);
  in_pieces(thread, size, false, [&](std::size_t start, std::size_t length) {
    char* piece = address(to, to_offset + start);
    if (element_size == 2) swap_each<std::uint16_t>(piece, length, [](auto bits) { return __builtin_bswap16(bits); });
    if (element_size == 4) swap_each<std::uint32_t>(piece, length, [](auto bits) { return __builtin_bswap32(bits); });
    if (element_size == 8) swap_each<std::uint64_t>(piece, length, [](auto bits) { return __builtin_bswap64(bits); });
  });
}

std::int32_t load_average(Thread& /*thread*/, Unsafe /*unsafe*/, Array* averages, std::int32_t count) {
  return getloadavg(averages->elements<double>().data(), count);
}

const NativeTable raw_memory_natives{"jdk/internal/misc/Unsafe",
                                     {
                                         {"allocateMemory0", leaf_entry<allocate>},
                                         {"reallocateMemory0", leaf_entry<reallocate>},
                                         {"freeMemory0", leaf_entry<release>},
                                         {"setMemory0", native_entry<fill>},
                                         {"copyMemory0", native_entry<copy>},
                                         {"copySwapMemory0", native_entry<copy_swapping>},
                                         {"getLoadAverage0", leaf_entry<load_average>},
                                     }};

/// A `@Scoped` method checks that a segment is open, and then touches its memory.
bool is_in_scoped_access(Thread& thread) {
  bool found = false;
  walk_stack(thread, [&](Activation activation) {
    found = activation.method->is_marked(classfile::kScoped);
    return !found;
  });
  return found;
}

/// The arena is marked closed already, so only accesses that are under way can reach its memory. Waits until each
/// thread has been seen outside one. Compiled code reads the mark again for each access: see Node::is_watched.
void wait_for_scoped_accesses(Thread& thread) {
  const Stopped stopped(thread);
  std::mutex mutex;
  std::unordered_set<Thread*> seen_outside;
  for (bool must_wait = true; must_wait; sched_yield()) {
    must_wait = false;
    handshake_all([&](Thread& other) {
      const bool is_inside = is_in_scoped_access(other);
      const std::lock_guard lock(mutex);
      if (!is_inside) seen_outside.insert(&other);
      must_wait |= !seen_outside.contains(&other);
    });
  }
}

const NativeTable scope_natives{"jdk/internal/misc/ScopedMemoryAccess",
                                {{"closeScope0", native_entry<wait_for_scoped_accesses>}}};

}  // namespace
}  // namespace runtime
