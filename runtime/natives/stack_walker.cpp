/// Code that looks at its own callers: StackWalker, and caller-sensitive methods.
#include "runtime/natives/member_name.h"
#include "runtime/natives/stack_trace.h"
#include "runtime/natives/table.h"
#include "vm/classes/loader.h"
#include "vm/threads/fiber.h"

namespace runtime {
namespace {

constexpr std::string_view kWalker = "java/lang/StackStreamFactory$AbstractStackWalker";
LibraryClass walker_class{kWalker};
LibraryMethod consume_frames{kWalker, "doStackWalk", "(JIIII)Ljava/lang/Object;"};

LibraryField<Object*> frame_subject{"java/lang/ClassFrameInfo", "classOrMemberName"};
LibraryField<std::int32_t> frame_flags{"java/lang/ClassFrameInfo", "flags"};
LibraryField<Object*> frame_name{"java/lang/StackFrameInfo", "name"};
LibraryField<Object*> frame_type{"java/lang/StackFrameInfo", "type"};
LibraryField<std::int32_t> frame_bci{"java/lang/StackFrameInfo", "bci"};

LibraryClass method_name_class{"java/lang/invoke/ResolvedMethodName"};
LibraryField<Object*> method_name_holder{"java/lang/invoke/ResolvedMethodName", "vmholder"};
LibraryField<Method*> method_name_target{"java/lang/invoke/ResolvedMethodName", "vmtarget"};

enum Mode : std::int32_t { kClassesOnly = 0x2, kShowHidden = 0x20, kLiveFrames = 0x100 };

/// The stack as it was when a walk began, which the library fetches in batches. Its "anchor" is this object's address.
class Walk {
public:
  Walk(Thread& thread, Thread* stack, std::int32_t mode) : mode_(mode) {
    const Class& walker = walker_class.loaded(thread);
    bool is_past_walker = false;
    if (!stack) return;
    walk_stack(*stack, [&](Activation activation) {
      const Class& holder = *activation.method->holder;
      is_past_walker |= !holder.is_subtype_of(walker) && holder.name != "java/lang/StackWalker";
      if (is_past_walker && ((mode & kShowHidden) || !activation.method->is_hidden())) stack_.push_back(activation);
      return true;
    });
  }

  /// Fills frames[start, end) as far as the stack goes, and says how many those were.
  std::int32_t fill(Thread& thread, Handle frames, std::int32_t start, std::int32_t end) {
    std::int32_t index = start;
    for (; index < end && next_ < stack_.size(); ++index)
      describe(thread, Handle(thread, element(thread, frames, index)), stack_[next_++]);
    return index - start;
  }

private:
  void describe(Thread& thread, Handle frame, Activation activation) const {
    constexpr std::int32_t kMemberFlags = 0xffffff;  // the rest are the library's
    frame_flags.set(frame, (frame_flags.get(frame) & ~kMemberFlags) | member_flags(*activation.method));
    const Handle mirror = mirror_handle(thread, *activation.method->holder);
    if (mode_ & kClassesOnly) return frame_subject.set(thread, frame, mirror);

    const Handle method_name = new_instance(thread, method_name_class.initialized(thread));
    method_name_holder.set(thread, method_name, mirror);
    method_name_target.set(method_name, activation.method);
    frame_subject.set(thread, frame, method_name);
    frame_bci.set(frame, activation.bci);
  }

  std::int32_t mode_;
  std::vector<Activation> stack_;
  std::size_t next_ = 0;
};

Handle begin_walk(Thread& thread, Handle walker, std::int32_t mode, std::int32_t skip, Handle /*scope*/,
                  Handle continuation, std::int32_t size, std::int32_t start, Handle frames) {
  if (mode & kLiveFrames)
    throw_new(thread, "java/lang/UnsupportedOperationException", "LiveStackFrame is not supported");
  Walk walk(thread, continuation ? stack_of_continuation(continuation) : &thread, mode);
  const std::int32_t count = walk.fill(thread, frames, start, size);
  return call<Handle>(thread, consume_frames, walker, to_word(&walk), skip, count, start, start + count);
}

std::int32_t continue_walk(Thread& thread, Handle /*walker*/, std::int32_t /*mode*/, Walk* walk,
                           std::int32_t /*last_count*/, std::int32_t size, std::int32_t start, Handle frames) {
  return walk->fill(thread, frames, start, size);
}

const NativeTable walker_natives{
    kWalker, {{"callStackWalk", native_entry<begin_walk>}, {"fetchStackFrames", native_entry<continue_walk>}}};

Activation activation_of(Thread& thread, Handle frame) {
  return {method_name_target.get(frame_subject.get(thread, frame)), static_cast<std::uint16_t>(frame_bci.get(frame))};
}

void expand_frame(Thread& thread, Handle frame) {
  const Method& method = *activation_of(thread, frame).method;
  frame_name.set(thread, frame, intern(thread, method.name));
  if (!frame_type.get(thread, frame)) frame_type.set(thread, frame, intern(thread, method.descriptor));
}

void describe_frame(Thread& thread, Handle element, Handle frame) {
  describe_activation(thread, element, activation_of(thread, frame));
}

const NativeTable frame_natives{"java/lang/StackFrameInfo", {{"expandStackFrameInfo", native_entry<expand_frame>}}};
const NativeTable walked_element_natives{"java/lang/StackTraceElement",
                                         {{"initStackTraceElement", native_entry<describe_frame>}}};

Object* caller_class(Thread& thread) {
  int to_skip = 2;  // this native, and the method that asks
  Object* caller = nullptr;
  walk_stack(thread, [&](Activation activation) {
    if (to_skip-- <= 0 && !only_forwards(*activation.method)) caller = mirror_of(thread, *activation.method->holder);
    return caller == nullptr;
  });
  return caller;
}

const NativeTable caller_natives{"jdk/internal/reflect/Reflection", {{"getCallerClass", native_entry<caller_class>}}};

/// Where deserialisation looks for classes.
Object* latest_user_loader(Thread& thread) {
  Object* found = nullptr;
  walk_stack(thread, [&](Activation activation) {
    const Loader& loader = *activation.method->holder->loader;
    if (!loader.is_trusted() && !only_forwards(*activation.method)) found = loader.object(thread);
    return found == nullptr;
  });
  return found;
}

const NativeTable user_loader_natives{"jdk/internal/misc/VM",
                                      {{"latestUserDefinedLoader0", native_entry<latest_user_loader>}}};

}  // namespace
}  // namespace runtime
