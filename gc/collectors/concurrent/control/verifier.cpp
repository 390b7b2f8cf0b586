#include "gc/collectors/concurrent/control/verifier.h"

#include <cstring>

#include "gc/object/slots.h"
#include "support/fatal.h"

namespace gc::concurrent {
namespace {

/// Shapes lie below 2 GiB, so a header of these names none.
constexpr int kPoisonByte = 0xdb;

}  // namespace

class Verifier::Walk {
public:
  Walk(Verifier& heap, std::string_view phase, Checkpoint checkpoint)
      : heap_(heap),
        pages_(heap.pages_),
        phase_(phase),
        checkpoint_(checkpoint),
        visited_(pages_.start(), pages_.size()) {}

  void run() {
    heap_.binding_.for_each_mutator([&](Mutator& mutator) {
      mutator_ = &mutator;
      heap_.binding_.visit_stack(mutator, [&](Address& address) { reach(coloured(address, mutator.store_good)); });
    });
    mutator_ = nullptr;
    for (RootTable::Block* block : heap_.roots_.blocks_in_use()) {
      set_ = &block->set;
      for (Slot& slot : block->slots) check_slot(slot, false);
    }
    set_ = nullptr;
    while (!unscanned_.empty()) {
      holder_ = unscanned_.back();
      unscanned_.pop_back();
      scan(holder_);
    }
  }

private:
  void scan(Address object) {
    const Shape& shape = shape_of(object);
    const bool is_old = pages_.page_of(object).is_old();
    for_each_slot(object, shape, [&](Slot& slot) { check_slot(slot, is_old); });
    if (shape.keeper) {
      check_slot(*shape.keeper, false);
      require(target_ != Address::null, "an object has outlived its class");
    }
    for_each_tagged_slot(object, shape, [&](Slot& slot) {
      slot_ = &slot;
      require(strength_in(slot.bits.load(std::memory_order_relaxed)) != Strength::strong, "a weak slot has no tag");
    });
  }

  void check_slot(Slot& slot, bool is_old) {
    slot_ = &slot;
    const std::uint64_t bits = slot.bits.load(std::memory_order_relaxed);
    if (bits == 0) return require(!is_old, "an old object holds an uncoloured null");
    require(std::has_single_bit(bits & kRemapMask) && (bits & kEpochMask) != 0, "a slot has no valid colour");
    reach(bits);
    if (is_old && heap_.relocator_.needs_remembering(bits))
      require(is_remembered(slot), "an old slot is missing from the remembered set");
  }

  void reach(std::uint64_t bits) {
    target_ = address_in(bits);
    if (target_ == Address::null) return;
    require(pages_.contains(std::uintptr_t(target_)), "an address lies outside the heap");
    const Address object = heap_.relocator_.resolve(bits);
    require(object == target_ || !needs_dropped_table(bits), "marking left a slot unhealed");
    target_ = object;
    if (heap_.resurrection_.is_doomed(object, strength_in(bits)))
      return require((set_ && set_->is_weak) || strength_in(bits) != Strength::strong,
                     "marking missed a reachable object");
    if (visited_.test(std::uintptr_t(object))) return;
    check_object(object);
    visited_.set(std::uintptr_t(object));
    unscanned_.push_back(object);
  }

  /// Whether a slot of a moved object relies on a forwarding table that is about to go.
  bool needs_dropped_table(std::uint64_t bits) const {
    const bool is_by_old_table =
        heap_.palette_.is_old_stale(bits) &&
        pages_.page_of(address_in(bits)).forwarding[Generation::old].load(std::memory_order_relaxed);
    return checkpoint_ == (is_by_old_table ? Checkpoint::old_mark_end : Checkpoint::young_mark_end);
  }

  bool is_remembered(const Slot& slot) const {
    const RememberedSet& remembered = heap_.remembered_;
    return checkpoint_ == Checkpoint::mark_start ? remembered.awaits_draining(slot) : remembered.contains(slot);
  }

  void check_object(Address object) {
    const auto address = std::uintptr_t(object);
    const Page& page = pages_.page_of(object);
    require(page.label().generation != Generation::none, "an address lies in a free page");
    require(page.is_large ? address == page.start && page.size != 0 : address % kObjectAlignment == 0,
            "an address is not the start of an object");
    const auto header = field_at<std::int32_t>(object, 0);
    require(header > 0 && header % alignof(Shape) == 0, "an object has no shape");
    const std::size_t limit = page.is_large ? page.size : page.top.load(std::memory_order_relaxed);
    require(address + size_of(object) <= page.start + limit, "an object reaches past the used part of its page");
    if (checkpoint_ == Checkpoint::young_mark_end)
      require(!heap_.marks_.was_missed(object, Generation::young), "young marking missed a reachable object");
  }

  void require(bool holds, const char* problem) const {
    if (!holds) [[unlikely]]
      fail(problem);
  }

  [[noreturn, gnu::noinline]] void fail(const char* problem) const {
    support::fatal("heap verification failed {}: {}\n  found in {}\n  last target {}", phase_, problem,
                   describe_source(), describe(target_));
  }

  std::string describe_source() const {
    if (mutator_) return fmt::format("the stack of {}", heap_.binding_.name_of(*mutator_));
    const std::uint64_t bits = slot_->bits.load(std::memory_order_relaxed);
    if (set_) return fmt::format("the root set \"{}\", in a slot that holds {:#x}", set_->name, bits);
    return fmt::format("offset {} of {} {}, which holds {:#x}",
                       reinterpret_cast<std::uintptr_t>(slot_) - std::uintptr_t(holder_),
                       heap_.binding_.name_of(header_shape(holder_)), describe(holder_), bits);
  }

  std::string describe(Address object) const {
    if (!pages_.contains(std::uintptr_t(object))) return fmt::format("{:#x}", std::uintptr_t(object));
    const Label label = pages_.page_of(object).label();
    constexpr PerGeneration<const char*> kNames{{"free", "young", "old"}};
    return fmt::format("{:#x} ({} page of age {}, born at young mark {} of {})", std::uintptr_t(object),
                       kNames[label.generation], label.age, label.birth, pages_.clock());
  }

  Verifier& heap_;
  const PageTable& pages_;
  const std::string_view phase_;
  const Checkpoint checkpoint_;
  SideBitmap visited_;
  std::vector<Address> unscanned_;

  // Where the walk is, for the report.
  const Mutator* mutator_ = nullptr;
  const RootTable::Set* set_ = nullptr;  ///< the slots of a weak one may have no tag
  Address holder_ = Address::null;
  const Slot* slot_ = nullptr;
  Address target_ = Address::null;
};

void Verifier::check(std::string_view phase, Checkpoint checkpoint) { Walk(*this, phase, checkpoint).run(); }

void poison(const Page& page) {
  const std::size_t size = page.is_large ? kHeaderSize : page.top.load(std::memory_order_relaxed);
  std::memset(reinterpret_cast<void*>(page.start), kPoisonByte, size);
}

}  // namespace gc::concurrent
