/// One instruction of the register form, as the interpreter runs it: its handler, what it is linked to, and what it
/// has seen. The compiler reads the last two.
///
/// Threads: linking writes the other members before it releases `link` and `handler`. Profiles race, and may lose
/// counts.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "classfile/register_code.h"
#include "vm/core/entry.h"

namespace vm {

struct Class;
struct Step;

using StepHandler = Word (*)(Thread* thread, Step* step, Word* registers);

/// How a linked call finds its target.
enum class Dispatch : std::uint8_t {
  direct,   ///< `link` is the Method to run. A receiver must still be checked for null
  vtable,   ///< `link` is the resolved Method, with its dispatch_index
  itable,   ///< the same, for a method of an interface
  dynamic,  ///< `link` is a DynamicCall. The receiver of a signature-polymorphic method must be checked for null
};

enum StepEvent : std::uint8_t {
  kHasThrown = 1 << 0,     ///< it raised an exception, or one came out of its call
  kSawNull = 1 << 1,       ///< check_cast, instance_of and stores into reference arrays
  kOnlyCompared = 1 << 2,  ///< set by linking: this read of a weak field need not keep its object alive
};

struct Step {
  std::atomic<StepHandler> handler;

  classfile::Register dst;
  classfile::Register a, b, c, d;  ///< a call's first four arguments
  std::atomic<Dispatch> dispatch;
  std::atomic<std::uint8_t> events;
  /// A field's offset, a table index or a small constant. For a call, 0 or the class word of an interface that the
  /// receiver must implement, and that selection does not prove.
  std::atomic<std::int32_t> operand;

  /// Null until the instruction has been resolved, access checks and all. Its class may still be initialising.
  ///
  ///   field accesses                   Field
  ///   new_object, check_cast, ...      Class; for new_array and new_multi_array, the array's
  ///   load_constant                    a root gc::Slot; a primitive is boxed
  ///   calls                            see Dispatch
  ///   jumps and constants              the interpreter's own
  std::atomic<void*> link;

  /// Branches: how often they were taken, and not taken.
  /// Calls that select, check_cast, instance_of, stores into reference arrays: the class words of the first two
  /// classes seen, or 0. When a third comes, the second becomes a count of votes for the first, from kFewestVotes to
  /// kMostVotes. At a call, baseline code keeps that count, and replaces the first when it runs out.
  std::array<std::atomic<std::uint32_t>, 2> profile;
  static constexpr std::uint32_t kFewestVotes = 1;
  static constexpr std::uint32_t kMostVotes = 255;
  static constexpr bool is_class(std::uint32_t word) { return word > kMostVotes; }
  static constexpr bool is_votes(std::uint32_t word) { return word != 0 && !is_class(word); }

  template <class T>
  T* linked() const {
    return static_cast<T*>(link.load(std::memory_order_acquire));
  }
  bool has_seen(StepEvent event) const { return (events.load(std::memory_order_relaxed) & event) != 0; }
};

}  // namespace vm
