/// java.lang.ref. Reference.get reads the referent through the ordinary barrier, in early updates of JDK 25 as a field.
#include "runtime/natives/table.h"
#include "vm/vm.h"

namespace runtime {
namespace {

LibraryField<Object*> referent{"java/lang/ref/Reference", "referent"};

Object* get_referent(Thread& thread, Object* self) { return referent.get(thread, self); }
bool refers_to(Thread& thread, Object* self, Object* candidate) {
  return gc::refers_to(thread, referent.slot(self), address_of(candidate));
}
void clear(Thread& thread, Object* self) { gc::clear_referent(thread, referent.slot(self)); }

bool has_pending(Thread& /*thread*/) { return heap().has_pending_references(); }
void wait_for_pending(Thread& thread) { heap().wait_for_pending_references(thread); }
Object* take_pending(Thread& thread) { return object_at(heap().take_pending_references(thread)); }

const NativeTable reference_natives{"java/lang/ref/Reference",
                                    {
                                        {"get0", leaf_entry<get_referent>},
                                        {"refersTo0", leaf_entry<refers_to>},
                                        {"clear0", leaf_entry<clear>},
                                        {"hasReferencePendingList", native_entry<has_pending>},
                                        {"waitForReferencePendingList", native_entry<wait_for_pending>},
                                        {"getAndClearReferencePendingList", native_entry<take_pending>},
                                    }};

const NativeTable phantom_natives{"java/lang/ref/PhantomReference",
                                  {{"refersTo0", leaf_entry<refers_to>}, {"clear0", leaf_entry<clear>}}};

bool finalization_enabled(Thread& /*thread*/) { return host().finalization_enabled(); }

const NativeTable finalizer_natives{
    "java/lang/ref/Finalizer",
    {{"isFinalizationEnabled", leaf_entry<finalization_enabled>}, {"reportComplete", does_nothing}}};

}  // namespace
}  // namespace runtime
