/// Where a program meets what minivm leaves out. docs/limits.md lists the messages.
#include "runtime/natives/table.h"

namespace runtime {
namespace {

/// The library asks this before it looks for a native library, whether the file is there or not.
Handle find_linked_in_library(Thread& thread, Handle file_name) {
  constexpr const char* kError = "java/lang/UnsatisfiedLinkError";
  const std::string name = to_utf8(thread, file_name);
  if (name == "libawt.so") throw_new(thread, kError, "AWT is not supported by minivm");
  // A user's library may have the same name.
  if (name == "libinstrument.so" && LibraryClass("sun/instrument/InstrumentationImpl").if_loaded())
    throw_new(thread, kError, "agents are not supported by minivm");
  return {};
}

const NativeTable no_awt_or_agents{"jdk/internal/loader/NativeLibraries",
                                   {{"findBuiltinLib", native_entry<find_linked_in_library>}}};

void refuse_heap_dump(Thread& thread) {
  throw_new(thread, "java/lang/UnsupportedOperationException", "heap dumps are not supported by minivm");
}

const NativeTable no_heap_dumps{"com/sun/management/internal/HotSpotDiagnostic",
                                {{"dumpHeap0", native_entry<refuse_heap_dump>}}};

}  // namespace
}  // namespace runtime
