/// What works on any object or value: Object, arraycopy, interning, and the bits of floating-point numbers.
#include "runtime/natives/table.h"
#include "vm/objects/array_copy.h"
#include "vm/threads/monitors.h"

namespace runtime {
namespace {

Object* class_of(Thread& thread, Object* self) { return mirror_of(thread, self->klass()); }
std::int32_t hash_of(Thread& thread, Object* object) { return object ? identity_hash(thread, object) : 0; }
void notify_one(Thread& thread, Handle self) { monitor_notify(thread, self, false); }
void notify_all(Thread& thread, Handle self) { monitor_notify(thread, self, true); }

void wait_on(Thread& thread, Handle self, std::int64_t millis) {
  if (millis < 0) throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
  const std::chrono::milliseconds limit(std::min(millis, INT64_MAX / 1'000'000));
  monitor_wait(thread, self, millis == 0 ? Deadline() : deadline_after(limit));
}

/// Most objects are small, and need no frame.
Word clone_entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  if (Object* copy = try_clone(*thread, from_word<Object*>(a0))) return to_word(copy);
  [[clang::musttail]] return native_entry<vm::clone>(thread, a0, a1, a2, a3, method);
}

const NativeTable object_natives{"java/lang/Object",
                                 {
                                     {"getClass", leaf_entry<class_of>},
                                     {"hashCode", leaf_entry<hash_of>},
                                     {"clone", clone_entry},
                                     {"notify", native_entry<notify_one>},
                                     {"notifyAll", native_entry<notify_all>},
                                     {"wait0", native_entry<wait_on>},
                                 }};

/// Most copies are short, and need no frame.
Word array_copy_entry(Thread* thread, Word a0, Word a1, Word a2, Word a3, Method* method) {
  if (IncomingArguments(*thread, a0, a1, a2, a3).apply(try_array_copy)) return 0;
  [[clang::musttail]] return native_entry<array_copy>(thread, a0, a1, a2, a3, method);
}

const NativeTable system_object_natives{"java/lang/System",
                                        {{"arraycopy", array_copy_entry}, {"identityHashCode", leaf_entry<hash_of>}}};

Handle intern_string(Thread& thread, Handle self) { return intern(thread, self); }

const NativeTable string_natives{"java/lang/String", {{"intern", native_entry<intern_string>}}};

/// A float or double travels as its bits already.
Word same_bits(Thread& /*thread*/, Word bits) { return bits; }

const NativeTable float_natives{
    "java/lang/Float", {{"floatToRawIntBits", leaf_entry<same_bits>}, {"intBitsToFloat", leaf_entry<same_bits>}}};
const NativeTable double_natives{
    "java/lang/Double", {{"doubleToRawLongBits", leaf_entry<same_bits>}, {"longBitsToDouble", leaf_entry<same_bits>}}};

}  // namespace
}  // namespace runtime
