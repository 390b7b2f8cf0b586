/// The VM as a whole: there is one in a process, and it lives until the process ends.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "gc/heap.h"
#include "vm/core/entry.h"

namespace vm {

/// What the VM needs from the layer that knows the JDK's files and native libraries.
class Host {
public:
  virtual ~Host() = default;

  /// The bytes of a class such as "java/lang/Object" in a module of the boot loader; "" is its unnamed one.
  virtual std::optional<std::vector<std::uint8_t>> read_boot_class(std::string_view module, std::string_view name) = 0;

  /// Finds the code of a native method, at its first call, or throws UnsatisfiedLinkError.
  virtual Entry bind_native(Thread& thread, Method& method) = 0;

  virtual bool preview_enabled() const = 0;
  virtual bool finalization_enabled() const = 0;
};

/// Creates the heap, attaches the calling thread, and loads Object, Class and String. Runs no Java code.
Thread& start(Host& host);

/// Call when System.initPhase1 has returned: prepares the errors that must be thrown without running Java code, and
/// turns reference processing on.
void finish_start(Thread& thread);

Host& host();

/// Whether the program has mapped a file, so that touching memory outside the heap can fault. Never lowered.
inline std::atomic<bool> has_mapped_files = false;

inline gc::Heap* the_heap = nullptr;
inline gc::Heap& heap() { return *the_heap; }

}  // namespace vm
