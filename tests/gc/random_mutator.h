/// Rewires a private object graph at random, and checks all that it reads against a shadow copy outside the heap.
/// It also trades self-checking objects with other threads through one shared array.
#pragma once

#include <random>
#include <vector>

#include "tests/gc/objects.h"

namespace gc::test {

class RandomMutator {
public:
  static constexpr std::uint32_t kSharedLength = 64;

  /// `shared` holds an array of kSharedLength whose element 0 is a counter: a node that is replaced by its successor.
  RandomMutator(Thread& thread, const ReferenceLibrary& library, Slot& shared, std::uint64_t seed);

  /// Aborts with the seed if the heap and the shadow differ.
  void step();
  void check_everything();
  /// Takes all the room there is for a moment. Any mutator's allocations may fail meanwhile.
  void fill_heap();

  /// Unless this is set, a failed allocation is an error.
  bool expects_full_heap = false;

  std::int64_t increments() const { return increments_; }
  std::size_t resurrections() const { return resurrections_; }

private:
  /// An index into the shadows. Zero is null.
  using Id = std::size_t;

  struct Shadow {
    const Shape* shape;
    /// Arrays use only a few elements, spread over their length.
    std::array<Id, 4> edges{};
    /// How many resurrections there had been when its weak edge was last known to be uncleared.
    std::size_t intact_at = 0;
  };
  struct Local {
    Address& object;
    Id id = 0;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Local& any_local() { return locals_[below(locals_.size())]; }
  static std::size_t edge_count(const Shape& shape);
  static Slot& edge(Address object, std::size_t index);
  static bool is_weak_edge(const Shape& shape, std::size_t index);

  void create(Local& local);
  void clone(const Local& source, Local& local);
  void link(const Local& holder, const Local& value);
  void walk(const Local& from, Local& to);
  void finalize(Local& local);
  void park();
  void trade();
  void increment();

  /// Reads an edge, and returns the shadow of what was there.
  Id read_edge(Address holder, Id holder_id, std::size_t index, Address& value);
  bool is_local(Id id) const;
  bool got(Address allocated) const;
  void check_identity(Address object, Id id) const;
  void require(bool holds, std::string_view problem) const;

  Thread& thread_;
  const ReferenceLibrary& library_;
  Slot& shared_;
  const std::uint64_t seed_;
  std::mt19937_64 random_;
  std::vector<Local> locals_;
  Address& parked_ = thread_.hold();
  Address& ballast_ = thread_.hold();
  /// Final references, each with the shadow of its referent.
  std::vector<Local> finalizers_;
  std::vector<Shadow> shadows_{1};
  std::size_t resurrections_ = 0;
  std::int64_t increments_ = 0;
};

}  // namespace gc::test
