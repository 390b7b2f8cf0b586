#include "vm/gc_binding.h"

#include "vm/classes/unloading.h"
#include "vm/compilation/compiler_thread.h"
#include "vm/compilation/history.h"
#include "vm/execution/stack_walk.h"
#include "vm/objects/strings.h"
#include "vm/threads/carrier.h"
#include "vm/threads/fiber.h"
#include "vm/threads/monitor_table.h"
#include "vm/threads/safepoints.h"

// Class is not standard-layout, but has no virtual base.
#pragma clang diagnostic ignored "-Winvalid-offsetof"

namespace vm {
namespace {

using support::FunctionRef;

/// Every mutator is a Thread, and every shape in a header is a Class.
class VmBinding final : public gc::Binding {
public:
  std::chrono::nanoseconds pause(FunctionRef<void()> work) override { return pause_all(work); }
  void handshake(FunctionRef<void(gc::Mutator&)> work) override { handshake_all(work); }
  void for_each_mutator(FunctionRef<void(gc::Mutator&)> visit) override { for_each_paused_thread(visit); }

  void visit_stack(gc::Mutator& mutator, FunctionRef<void(gc::Address&)> visit) override {
    visit_roots(static_cast<Thread&>(mutator), visit, [](gc::Slot&) {});
  }

  void visit_stack_keepers(gc::Mutator& mutator, FunctionRef<void(gc::Slot&)> visit) override {
    visit_roots(static_cast<Thread&>(mutator), [](gc::Address&) {}, visit);
  }

  void update_stack(gc::Mutator& mutator, std::unique_ptr<gc::StackUpdate> update) override {
    auto& thread = static_cast<Thread&>(mutator);
    thread.carrier->watermark.begin(thread, std::move(update));
  }

  void finish_stack_updates() override { vm::finish_stack_updates(); }

  void block(gc::Mutator& mutator, FunctionRef<void()> wait) override {
    const Stopped stopped(static_cast<Thread&>(mutator));
    wait();
  }

  void weak_roots_cleared() override {
    purge_interned_strings();
    purge_monitors();
    free_abandoned_fibers();  // while the classes of their frames are there
    drop_requests_of_dead_classes();
    free_discarded_code();
    unload_dead_classes();
  }

  std::string name_of(const gc::Mutator& mutator) override { return static_cast<const Thread&>(mutator).carrier->name; }
  std::string name_of(const gc::Shape& shape) override {
    const auto& klass = static_cast<const Class&>(shape);
    return klass.is_array() ? name_of(*klass.component) + "[]" : klass.java_name();
  }

  std::string name_of_field(const gc::Shape& shape, const gc::Shape& layout, std::size_t offset) override {
    for (const Class* klass = &static_cast<const Class&>(shape); klass; klass = klass->super)
      if (const Field* field = field_at(*klass, false, offset)) return "field " + name_of(*field);
    if (&layout != &shape) {
      // The rest of a mirror holds the statics of its class.
      const auto* klass = from_word<const Class*>(to_word(&layout) - offsetof(Class, mirror_shape));
      if (const Field* field = field_at(*klass, true, offset)) return "static field " + name_of(*field);
    }
    return Binding::name_of_field(shape, layout, offset);
  }

private:
  static const Field* field_at(const Class& klass, bool is_static, std::size_t offset) {
    for (const Field& field : klass.fields)
      if (field.is_static() == is_static && field.offset == offset) return &field;
    return nullptr;
  }
  static std::string name_of(const Field& field) { return field.holder->java_name() + '.' + std::string(field.name); }
};

}  // namespace

gc::Binding& gc_binding() {
  static auto& binding = *new VmBinding;
  return binding;
}

}  // namespace vm
