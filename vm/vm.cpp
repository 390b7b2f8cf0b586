#include "vm/vm.h"

#include "vm/classes/loading.h"
#include "vm/execution/exceptions.h"
#include "vm/gc_binding.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"

namespace vm {
namespace {

Host* the_host = nullptr;

gc::ReferenceLayout reference_layout(Thread& thread) {
  Class& reference = LibraryClass("java/lang/ref/Reference").initialized(thread);
  Class& soft_reference = LibraryClass("java/lang/ref/SoftReference").initialized(thread);
  Class& queue = LibraryClass("java/lang/ref/ReferenceQueue").initialized(thread);
  Object* null_queue = LibraryField<Object*>(queue.name, "NULL_QUEUE").get(thread, mirror_of(thread, queue));
  return {
      .referent_offset = LibraryFieldBase(reference.name, "referent").offset(),
      .queue_offset = LibraryFieldBase(reference.name, "queue").offset(),
      .next_offset = LibraryFieldBase(reference.name, "next").offset(),
      .discovered_offset = LibraryFieldBase(reference.name, "discovered").offset(),
      .timestamp_offset = LibraryFieldBase(soft_reference.name, "timestamp").offset(),
      .null_queue = add_permanent_root(thread, null_queue),
      .clock_holder = soft_reference.mirror,
      .clock_offset = LibraryFieldBase(soft_reference.name, "clock").offset(),
  };
}

}  // namespace

Host& host() { return *the_host; }

Thread& start(Host& host) {
  the_host = &host;
  the_heap = new gc::Heap(gc_binding());
  Thread& thread = Thread::attach("main");
  const HandleScope scope(thread);
  Loader::create_boot(thread);
  class_class.loaded(thread);
  create_early_mirrors(thread);
  create_primitive_classes(thread);
  string_class.loaded(thread);
  return thread;
}

void finish_start(Thread& thread) {
  const HandleScope scope(thread);
  preallocate_errors(thread);
  heap().enable_references(thread, reference_layout(thread));
}

}  // namespace vm
