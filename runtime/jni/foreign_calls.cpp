/// Downcalls and upcalls of java.lang.foreign. The library has a linker on libffi, for VMs that generate no stubs; few
/// JDKs ship its native half, so these natives stand in for that.
#include <ffi.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/jni/function.h"
#include "runtime/natives/table.h"
#include "runtime/process.h"
#include "support/crash_stack.h"
#include "support/fatal.h"
#include "vm/threads/fiber.h"
#include "vm/vm.h"

namespace runtime::jni {
namespace {

constexpr std::string_view kLibFallback = "jdk/internal/foreign/abi/fallback/LibFallback";
LibraryMethod run_upcall{kLibFallback, "doUpcall", "(JJLjava/lang/invoke/MethodHandle;)V"};

std::int32_t prepare_call(Thread& /*thread*/, ffi_cif* call, std::int32_t abi, std::int32_t count, ffi_type* result,
                          ffi_type** parameters) {
  return ffi_prep_cif(call, ffi_abi(abi), count, result, parameters);
}

std::int32_t prepare_variadic_call(Thread& /*thread*/, ffi_cif* call, std::int32_t abi, std::int32_t fixed_count,
                                   std::int32_t count, ffi_type* result, ffi_type** parameters) {
  return ffi_prep_cif_var(call, ffi_abi(abi), fixed_count, count, result, parameters);
}

std::int32_t struct_offsets(Thread& /*thread*/, std::int32_t abi, ffi_type* type, std::size_t* offsets) {
  return ffi_get_struct_offsets(ffi_abi(abi), type, offsets);
}

/// Keeps objects where they are for a scope, from the first time that it gives out an address.
class HeapAccess {
public:
  explicit HeapAccess(Thread& thread) : thread_(thread) {}
  ~HeapAccess() {
    if (is_critical_) heap().leave_critical(thread_);
  }

  /// Where an array's elements start, or 0 for null: a segment's address is an offset from that.
  Word base_of(Handle array) {
    if (!array) return 0;
    if (!std::exchange(is_critical_, true)) heap().enter_critical(thread_);
    return to_word(&array->at<char>(array->klass().fixed_size));
  }

private:
  Thread& thread_;
  bool is_critical_ = false;
};

/// `heap_bases` is null unless the call is critical. errno is the only state that Linux has to capture.
void downcall(Thread& thread, ffi_cif* call, void* function, void* result, void** arguments, Handle state_base,
              Word state_offset, std::int32_t state_mask, Handle heap_bases) {
  const Pinned pinned(thread);
  const GuardedStack guarded(fiber_stack_of(thread));
  support::reserve_stack_for_crash_report();
  HeapAccess heap_access(thread);
  for (unsigned i = 0; heap_bases && i < call->nargs; ++i)
    if (const Word base = heap_access.base_of({thread, element(thread, heap_bases, i)}))
      *static_cast<Word*>(arguments[i]) += base;
  void* captured_errno = from_word<void*>(heap_access.base_of(state_base) + state_offset);

  // libffi widens a narrow result to a whole word, for which the library has left no room.
  const bool is_narrow = call->rtype->size < sizeof(ffi_arg);
  ffi_arg widened = 0;
  const InNativeCode in_native_code(thread);
  wait_if_exiting();
  ffi_call(call, FFI_FN(function), is_narrow ? &widened : result, arguments);
  if (state_mask != 0) std::memcpy(captured_errno, &errno, sizeof(int));
  if (is_narrow && result) std::memcpy(result, &widened, call->rtype->size);
}

/// A thread of native code's own is a daemon from its first upcall until it ends.
struct UpcallAttachment {
  UpcallAttachment() {
    void* env = nullptr;
    if (java_vm()->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK)
      support::give_up("a native thread cannot attach for an upcall");
  }
  ~UpcallAttachment() { java_vm()->DetachCurrentThread(); }
};

/// The library ends the process if the target throws.
void upcall(ffi_cif* /*call*/, void* result, void** arguments, void* target) {
  if (!Thread::current()) thread_local const UpcallAttachment until_thread_ends;
  enter<void>([&](Thread& thread) {
    call(thread, run_upcall, to_word(result), to_word(arguments), handle_of(thread, static_cast<jobject>(target)));
  });
  if (Thread::current()->pending_exception) support::give_up("an upcall has no stack or heap to run in");
}

/// Leaves in `parts` the closure, its code and the reference to its target.
std::int32_t create_closure(Thread& thread, ffi_cif* call, Handle target, Handle parts) {
  void* code = nullptr;
  auto* closure = static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &code));
  if (!closure) throw_new(thread, "java/lang/OutOfMemoryError", "no native memory for an upcall stub");
  jobject global = [&] {
    const InNativeCode in_native_code(thread);
    return environment_of(thread)->NewGlobalRef(reinterpret_cast<jobject>(target.slot()));
  }();
  std::ranges::copy(std::array{to_word(closure), to_word(code), to_word(global)},
                    parts.array()->elements<Word>().begin());
  return ffi_prep_closure_loc(closure, call, upcall, global, code);
}

void free_closure(Thread& thread, void* closure, jobject target) {
  ffi_closure_free(closure);
  const InNativeCode in_native_code(thread);
  environment_of(thread)->DeleteGlobalRef(target);
}

template <auto kValue>
Word constant(Thread* /*thread*/, Word /*a0*/, Word /*a1*/, Word /*a2*/, Word /*a3*/, Method* /*method*/) {
  return to_word(kValue);
}

const NativeTable foreign_natives{kLibFallback,
                                  {
                                      {"init", constant<true>},
                                      {"doDowncall", native_entry<downcall>},
                                      {"createClosure", native_entry<create_closure>},
                                      {"freeClosure", native_entry<free_closure>},
                                      {"ffi_prep_cif", leaf_entry<prepare_call>},
                                      {"ffi_prep_cif_var", leaf_entry<prepare_variadic_call>},
                                      {"ffi_get_struct_offsets", leaf_entry<struct_offsets>},
                                      {"ffi_default_abi", constant<int{FFI_DEFAULT_ABI}>},
                                      {"ffi_type_struct", constant<FFI_TYPE_STRUCT>},
                                      {"ffi_type_void", constant<&ffi_type_void>},
                                      {"ffi_type_uint8", constant<&ffi_type_uint8>},
                                      {"ffi_type_sint8", constant<&ffi_type_sint8>},
                                      {"ffi_type_uint16", constant<&ffi_type_uint16>},
                                      {"ffi_type_sint16", constant<&ffi_type_sint16>},
                                      {"ffi_type_uint32", constant<&ffi_type_uint32>},
                                      {"ffi_type_sint32", constant<&ffi_type_sint32>},
                                      {"ffi_type_uint64", constant<&ffi_type_uint64>},
                                      {"ffi_type_sint64", constant<&ffi_type_sint64>},
                                      {"ffi_type_float", constant<&ffi_type_float>},
                                      {"ffi_type_double", constant<&ffi_type_double>},
                                      {"ffi_type_pointer", constant<&ffi_type_pointer>},
                                      {"sizeofCif", constant<sizeof(ffi_cif)>},
                                      {"ffi_sizeof_short", constant<sizeof(short)>},
                                      {"ffi_sizeof_int", constant<sizeof(int)>},
                                      {"ffi_sizeof_long", constant<sizeof(long)>},
                                      {"ffi_sizeof_wchar", constant<sizeof(wchar_t)>},
                                      {"alignof_long_long", constant<alignof(long long)>},
                                      {"alignof_double", constant<alignof(double)>},
                                  }};

}  // namespace
}  // namespace runtime::jni

/// Its presence tells the library that libfallbackLinker is linked in.
extern "C" jint JNI_OnLoad_fallbackLinker(JavaVM* /*vm*/, void* /*reserved*/) { return JNI_VERSION_1_8; }
