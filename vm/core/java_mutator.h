#pragma once

#include <array>
#include <cstdint>

#include "gc/barriers/mutator.h"

namespace vm {

class Carrier;
struct Object;

/// What an OS thread takes along from stack to stack: its share of the heap, and the objects that say who is running.
///
/// Threads: as gc::Mutator. Compiled code reads it at fixed offsets.
struct JavaMutator : gc::Mutator {
  Object* pending_exception = nullptr;
  Object* java_thread = nullptr;  ///< Thread.currentThread()
  Object* carrier_thread = nullptr;
  Object* scoped_value_cache = nullptr;
  /// Those four, for the collector.
  static constexpr std::array kRootFields{&JavaMutator::pending_exception, &JavaMutator::java_thread,
                                          &JavaMutator::carrier_thread, &JavaMutator::scoped_value_cache};

  Carrier* carrier = nullptr;
  std::uint32_t hash_state = 0;  ///< for identity hashes
  std::int32_t work_left = 0;    ///< that quick code may do before its next sample: see vm/compilation/hotness.h
};

}  // namespace vm
