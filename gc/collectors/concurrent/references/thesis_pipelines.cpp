/// Stock ZGC's reference pipeline, and the three changes to it that F. Hammarberg studies in "Simplifying Weak
/// Reference Processing in ZGC" (Uppsala University, 2026). Each is independent of the others.
#include <type_traits>

#include "gc/collectors/concurrent/references/native_array.h"
#include "gc/collectors/concurrent/references/pipeline.h"

namespace gc::concurrent {
namespace {

enum Mechanism : unsigned {
  kStock = 0,
  kSep = 1,        ///< queue-less weak references have a list of their own, and never become pending
  kDyn = 2,        ///< an array outside the heap replaces the chain through the references
  kClearPath = 4,  ///< queue-less weak references are cleared without type dispatch or compare-and-swap
};

/// Stock: needs no memory, but each step waits for the cache miss before it.
class ChainedList {
public:
  void push(ReferenceTools& tools, Discovery found) {
    tools.write(tools.link(found.reference), std::exchange(head_, found.reference));
  }

  template <class Visit>
  void take(ReferenceTools& tools, std::size_t limit, Visit visit) {
    for (; limit > 0 && !is_empty(); --limit) {
      const Address reference = std::exchange(head_, tools.read(tools.link(head_)));
      tools.write(tools.link(reference), Address::null);
      visit(Discovery{reference, Address::null});
    }
  }

  bool is_empty() const { return head_ == Address::null; }
  void end_cycle() {}
  std::size_t native_bytes() const { return 0; }

private:
  Address head_ = Address::null;
};

/// `dyn`: the references ahead are known, so their misses overlap. With kSavesReferents, one whose referent has
/// survived is never touched again.
template <bool kSavesReferents>
class ArrayList : public NativeArray<std::conditional_t<kSavesReferents, Discovery, Address>> {
public:
  void push(ReferenceTools& /*tools*/, Discovery found) {
    if constexpr (kSavesReferents) {
      ArrayList::NativeArray::push(found);
    } else {
      ArrayList::NativeArray::push(found.reference);
    }
  }

  template <class Visit>
  void take(ReferenceTools& tools, std::size_t limit, Visit visit) {
    const auto prefetch = [&](Discovery ahead) {
      __builtin_prefetch(&tools.referent(ahead.reference), 1);
      if (ahead.referent != Address::null) tools.prefetch_mark(ahead.referent);
    };
    ArrayList::NativeArray::take(
        limit, [&](auto entry) { prefetch(unpack(entry)); }, [&](auto entry) { visit(unpack(entry)); });
  }

private:
  static Discovery unpack(Discovery entry) { return entry; }
  static Discovery unpack(Address reference) { return {reference, Address::null}; }
};

/// Stock: finds out what kind of reference it is, and clears it with a compare-and-swap.
void clear_generally(ReferenceTools& tools, Address reference, bool notifies) {
  const ReferenceKind kind = kind_of(header_shape(reference));
  if (tools.clear_if_doomed(tools.referent(reference), kind) && notifies) tools.notify(reference, kind);
}

/// `clear_path`.
void clear_directly(ReferenceTools& tools, Address reference, Address referent, bool notifies) {
  if (!tools.is_doomed(referent, Strength::soft_or_weak)) return;
  tools.clear_queueless(tools.referent(reference));
  if (notifies) tools.notify(reference, ReferenceKind::weak);
}

template <unsigned kMechanisms>
class ThesisPipeline final : public Pipeline {
public:
  void discover(ReferenceTools& tools, std::span<const Discovery> found) override {
    for (const auto [reference, referent] : found) {
      const bool is_queueless = (uses(kSep) || kSavesReferents) && tools.is_queueless_weak(reference);
      List& list = uses(kSep) && is_queueless ? queueless_ : general_;
      list.push(tools, {reference, is_queueless ? referent : Address::null});
    }
  }

  void process(ReferenceTools& tools, std::size_t limit) override {
    general_.take(tools, limit, [&](Discovery entry) { clear(tools, entry, false); });
    queueless_.take(tools, limit, [&](Discovery entry) { clear(tools, entry, true); });
  }

  bool is_empty() const override { return general_.is_empty() && queueless_.is_empty(); }
  std::size_t native_bytes() const override { return general_.native_bytes() + queueless_.native_bytes(); }

  void end_cycle() override {
    general_.end_cycle();
    queueless_.end_cycle();
  }

private:
  static constexpr bool uses(Mechanism mechanism) { return (kMechanisms & mechanism) != 0; }
  /// Only those of queue-less weak references.
  static constexpr bool kSavesReferents = (kMechanisms & kDyn) && (kMechanisms & kClearPath);
  using List = std::conditional_t<(kMechanisms & kDyn) != 0, ArrayList<kSavesReferents>, ChainedList>;

  static void clear(ReferenceTools& tools, Discovery entry, bool is_separate) {
    const auto [reference, saved] = entry;
    if constexpr (kSavesReferents) {
      if (saved != Address::null) return clear_directly(tools, reference, saved, !is_separate);
    } else if constexpr (uses(kClearPath)) {
      if (uses(kSep) ? is_separate : tools.is_queueless_weak(reference))
        return clear_directly(tools, reference, tools.read(tools.referent(reference)), !is_separate);
    }
    clear_generally(tools, reference, !is_separate);
  }

  List general_;
  List queueless_;  ///< empty without `sep`
};

const RegisterPipeline<ThesisPipeline<kStock>> none{"none"};
const RegisterPipeline<ThesisPipeline<kSep>> sep_only{"sep_only"};
const RegisterPipeline<ThesisPipeline<kDyn>> dyn_only{"dyn_only"};
const RegisterPipeline<ThesisPipeline<kClearPath>> clear_path_only{"clear_path_only"};
const RegisterPipeline<ThesisPipeline<kSep | kDyn>> sep_dyn{"sep_dyn"};
const RegisterPipeline<ThesisPipeline<kClearPath | kSep>> clear_path_sep{"clear_path_sep"};
const RegisterPipeline<ThesisPipeline<kClearPath | kDyn>> clear_path_dyn{"clear_path_dyn"};
const RegisterPipeline<ThesisPipeline<kSep | kDyn | kClearPath>> all{"all"};

}  // namespace
}  // namespace gc::concurrent
