#include "vm/classes/low_memory.h"

#include <sys/mman.h>

#include <new>

namespace vm {
namespace {

/// Linux has 1 GiB to give there: room for some hundred thousand classes in use.
void* map_below_2_gib(std::size_t size) {
  // All of it will soon be used, and the kernel supplies pages faster together than fault by fault.
  void* memory =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT | MAP_POPULATE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return memory;
}

}  // namespace

support::BlockPool& low_memory() {
  static auto& pool = *new support::BlockPool(map_below_2_gib);
  return pool;
}

}  // namespace vm
