/// Turns what the collector and the program do into events about the objects that are drawn.
///
/// Threads: any. Each function takes the Watcher's mutex, and runs no barrier while it has that.
#pragma once

#include <condition_variable>

#include "gc/parts/watcher.h"
#include "runtime/watch/locals.h"
#include "runtime/watch/page_map.h"
#include "runtime/watch/tracked_objects.h"
#include "vm/objects/sampling.h"

namespace runtime {

class Recorder final : public gc::Watcher, public vm::SampleListener {
public:
  /// Throws std::system_error.
  explicit Recorder(const std::string& path);

  /// Waits for the collection that is running, and ends the file with a walk of the heap. A safepoint.
  void finish(vm::Thread& thread);

  // The program's doings.
  void record(vm::Thread& thread, vm::Handle prepared, vm::Object* object, std::size_t size,
              std::size_t interval) override;
  void on_store(gc::Slot& slot, gc::Address previous, gc::Address value) override;
  void barrier_fired(const Barrier& barrier) override;

  // The collector's.
  void collection_began(std::string_view title) override;
  void collection_ended() override;
  void phase_began(std::string_view name, bool is_pause) override;
  void phase_ended() override;
  bool follows_objects() const override { return is_following_; }
  void marking_began(support::FunctionRef<bool(gc::Address)> is_judged) override;
  void partial_marking_began() override;
  void scanning(gc::Address object) override;
  void followed(Source source, std::uintptr_t location, gc::Address object) override;
  void scanned(gc::Address object) override;
  void weak_slots_processed() override;
  void judged(support::FunctionRef<Fate(gc::Address)> fate_of) override;
  void forwarded(std::uintptr_t location, gc::Address from, gc::Address to, bool is_copied) override;
  void relocated(gc::Address from, gc::Address to) override;
  void healed(std::uintptr_t location, gc::Address object) override;

private:
  using Lock = std::unique_lock<std::recursive_mutex>;
  struct DrawnLocal : Local {
    const vm::Carrier* carrier;
    ObjectId target;
  };

  /// An event that only matters while objects are drawn.
  template <class... Values>
  void step(std::string_view kind, fmt::format_string<Values...> members, Values&&... values);
  void give_up(const std::string& why);

  void introduce(std::string_view kind, Tracked& object, const vm::Class& klass, const std::vector<DrawnField>& fields,
                 std::string_view site);
  TrackedObjects::Place place_of_store(std::uintptr_t location);
  /// The members that say which field or local is there. Empty if it is the JDK's or the VM's.
  std::string place_members(std::uintptr_t location, ObjectId target);
  void report_move(Tracked& object, gc::Address to, std::string_view how);
  void report_update(std::uintptr_t location, ObjectId target, gc::Address address);
  void report_reuse(const std::vector<ObjectId>& ids);
  /// No barrier tells of primitive fields, cards or a page's age, so they are read before other events.
  void refresh();
  void read_paused_locals();
  void keep_locals(const vm::Carrier* carrier, const std::vector<Local>& locals);
  void report_locals();

  EventFile file_;
  PageMap page_map_{file_};
  TrackedObjects objects_;
  std::vector<DrawnLocal> locals_;

  /// Sequentially consistent, and written under the mutex.
  std::atomic<bool> is_following_ = true;
  ObjectId last_id_ = kNoObject;
  int drawn_count_ = 0;
  int steps_ = 0;
  std::uint64_t markings_ = 0;
  std::uint64_t folded_scans_ = 0;  ///< in this collection
  /// False after a collection that has not said which objects it freed.
  bool are_deaths_known_ = true;

  int running_collections_ = 0;
  bool is_finishing_ = false;
  bool is_finished_ = false;
  std::condition_variable_any collections_changed_;
};

}  // namespace runtime
