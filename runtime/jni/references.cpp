/// Local, global and weak global references. environment.h says how each is represented.
#include <utility>

#include "gc/root_set.h"
#include "runtime/jni/function.h"
#include "vm/vm.h"

namespace runtime::jni {
namespace {

enum Tag : std::uintptr_t { kLocal = 0, kGlobal = 1, kWeakGlobal = 2 };
constexpr std::uintptr_t kTagMask = 3;

Tag tag_of(jobject reference) { return Tag(to_word(reference) & kTagMask); }
gc::Slot* slot_of(jobject reference) { return from_word<gc::Slot*>(to_word(reference) & ~kTagMask); }

template <Tag kTag>
gc::RootSet& roots() {
  static gc::RootSet set(heap(), kTag == kGlobal ? "JNI global references" : "JNI weak references",
                         kTag == kGlobal ? gc::Strength::strong : gc::Strength::final_or_phantom);
  return set;
}

template <Tag kTag>
jobject new_global(Thread& thread, Handle object) {
  return object ? from_word<jobject>(to_word(roots<kTag>().add(thread, address_of(*object))) | kTag) : nullptr;
}

template <Tag kTag>
void delete_global(JNIEnv* /*env*/, jobject reference) {
  if (reference) enter<void>([&](Thread& thread) { roots<kTag>().remove(thread, slot_of(reference)); });
}

Handle copy_local(Thread& /*thread*/, Handle object) { return object; }

void delete_local(JNIEnv* /*env*/, jobject reference) {
  if (!reference || tag_of(reference) != kLocal) return;
  const Running running(*Thread::current());
  LocalReferences::innermost().remove(reference);
}

/// The stack of handles grows as needed.
jint ensure_capacity(JNIEnv* /*env*/, jint capacity) { return capacity >= 0 ? JNI_OK : JNI_ERR; }

jint push_local_frame(JNIEnv* /*env*/, jint capacity) {
  if (capacity < 0) return JNI_ERR;
  Thread& thread = *Thread::current();
  const Running running(thread);
  LocalReferences::innermost().push_frame(thread);
  return JNI_OK;
}

jobject pop_local_frame(JNIEnv* /*env*/, jobject result) {
  Thread& thread = *Thread::current();
  const Running running(thread);
  Object* object = *handle_of(thread, result);
  LocalReferences::innermost().pop_frame(thread);
  return LocalReferences::innermost().add(thread, object);
}

/// Asking whether a weak reference has been cleared must not keep its object alive.
jboolean is_same_object(JNIEnv* /*env*/, jobject a, jobject b) {
  if (tag_of(b) == kWeakGlobal) std::swap(a, b);
  return enter<jboolean>([&](Thread& thread) {
    Object* other = *handle_of(thread, b);
    return tag_of(a) == kLocal ? *handle_of(thread, a) == other : gc::refers_to(thread, *slot_of(a), address_of(other));
  });
}

jobjectRefType kind_of(JNIEnv* /*env*/, jobject reference) {
  if (!reference) return JNIInvalidRefType;
  if (tag_of(reference) == kLocal) return JNILocalRefType;
  return tag_of(reference) == kGlobal ? JNIGlobalRefType : JNIWeakGlobalRefType;
}

thread_local LocalReferences* innermost_locals = nullptr;

}  // namespace

LocalReferences::LocalReferences() : outer_(std::exchange(innermost_locals, this)) {}
LocalReferences::~LocalReferences() { innermost_locals = outer_; }
LocalReferences& LocalReferences::innermost() { return *innermost_locals; }

jobject LocalReferences::add(Thread& thread, Object* object) {
  if (!object || free_slots_.empty()) return reinterpret_cast<jobject>(Handle(thread, object).slot());
  Object** slot = free_slots_.back();
  free_slots_.pop_back();
  *slot = object;
  return reinterpret_cast<jobject>(slot);
}

void LocalReferences::remove(jobject reference) {
  auto** slot = reinterpret_cast<Object**>(reference);
  if (std::exchange(*slot, nullptr)) free_slots_.push_back(slot);
}

void LocalReferences::push_frame(Thread& thread) {
  frames_.push_back({thread.handles.mark(), std::exchange(free_slots_, {})});
}

void LocalReferences::pop_frame(Thread& thread) {
  if (frames_.empty()) return;
  thread.handles.cut(frames_.back().start);
  free_slots_ = std::move(frames_.back().outer_free_slots);
  frames_.pop_back();
}

Handle handle_of(Thread& thread, jobject reference) {
  if (tag_of(reference) == kLocal) return Handle(reinterpret_cast<Object**>(reference));
  return {thread, load(thread, *slot_of(reference))};
}

void add_reference_functions(FunctionTable& table) {
  table.NewLocalRef = function<copy_local>;
  table.DeleteLocalRef = delete_local;
  table.EnsureLocalCapacity = ensure_capacity;
  table.PushLocalFrame = push_local_frame;
  table.PopLocalFrame = pop_local_frame;
  table.NewGlobalRef = function<new_global<kGlobal>>;
  table.DeleteGlobalRef = delete_global<kGlobal>;
  table.NewWeakGlobalRef = function<new_global<kWeakGlobal>>;
  table.DeleteWeakGlobalRef = delete_global<kWeakGlobal>;
  table.IsSameObject = is_same_object;
  table.GetObjectRefType = kind_of;
}

}  // namespace runtime::jni
