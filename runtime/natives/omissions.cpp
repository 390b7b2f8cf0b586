/// Where a program meets what minivm leaves out. docs/limits.md lists the messages.
#include "runtime/natives/table.h"

namespace runtime {
namespace {

/// The library asks this before it looks for a native library, whether the file is there or not.
Handle find_linked_in_library(Thread& thread, Handle file_name) {
  constexpr const char* kError = "java/lang/UnsatisfiedLinkError";
  const std::string name = to_utf8(thread, file_name);
  if (name == "libfallbackLinker.so") return new_string(thread, "fallbackLinker");  // see jni/foreign_calls.cpp
  if (name == "libawt_xawt.so") throw_new(thread, kError, "windows on a screen are not supported by minivm");
  // A user's library may have the same name.
  if (name == "libinstrument.so" && LibraryClass("sun/instrument/InstrumentationImpl").if_loaded())
    throw_new(thread, kError, "agents are not supported by minivm");
  return {};
}

const NativeTable no_windows_or_agents{"jdk/internal/loader/NativeLibraries",
                                       {{"findBuiltinLib", native_entry<find_linked_in_library>}}};

template <const std::string_view& kWhat>
void refuse(Thread& thread) {
  throw_formatted(thread, "java/lang/UnsupportedOperationException", "{} are not supported by minivm", kWhat);
}

constexpr std::string_view kSharedCounters = "HotSpot's shared performance counters";
constexpr std::string_view kRawReferences = "references outside the heap";
constexpr std::string_view kNestedWalks = "stack walks across nested continuations";
constexpr std::string_view kArchives = "class-data archives";

const NativeTable no_shared_counters{"jdk/internal/perf/Perf",
                                     {{"attach0", native_entry<refuse<kSharedCounters>>}, {"detach", does_nothing}}};
const NativeTable no_raw_references{"jdk/internal/misc/Unsafe",
                                    {{"getUncompressedObject", native_entry<refuse<kRawReferences>>}}};
const NativeTable no_nested_walks{"java/lang/StackStreamFactory$AbstractStackWalker",
                                  {{"setContinuation", native_entry<refuse<kNestedWalks>>}}};
const NativeTable no_archives{"jdk/internal/misc/CDS",
                              {{"dumpClassList", native_entry<refuse<kArchives>>},
                               {"dumpDynamicArchive", native_entry<refuse<kArchives>>},
                               {"defineArchivedModules", native_entry<refuse<kArchives>>},
                               {"logLambdaFormInvoker", does_nothing}}};

}  // namespace
}  // namespace runtime
