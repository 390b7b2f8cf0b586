/// The JDK's files: the image that holds its classes, and the two libraries without which it cannot boot.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "runtime/search_path.h"
#include "vm/core/handle.h"
#include "vm/vm.h"

namespace runtime {

/// One of the JDK's native libraries. It throws std::runtime_error, with a message for the user, if that is not whole.
class JdkLibrary {
public:
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  explicit JdkLibrary(std::string_view file_name);
  Symbol operator[](const char* name) const;
  /// Null if there is no such symbol.
  void* find(const char* name) const;

private:
  void* handle_;
};

class Jdk final : public vm::Host {
public:
  /// Opens the JDK at java_home(), or throws std::runtime_error with a message for the user.
  Jdk();

  std::optional<std::vector<std::uint8_t>> read_boot_class(std::string_view module, std::string_view name) override;
  vm::Entry bind_native(vm::Thread& thread, vm::Method& method) override;
  bool preview_enabled() const override;
  bool finalization_enabled() const override;

private:
  /// By module, where to look before the image. The unnamed module has no other place.
  std::map<std::string, SearchPath, std::less<>> patches_;
  void* image_;
  std::int64_t (*find_resource_)(void* image, const char* module, const char* version, const char* name,
                                 std::int64_t* size);
  std::int64_t (*read_resource_)(void* image, std::int64_t location, void* buffer, std::int64_t size);
};

/// A function of libjava, or null.
void* find_in_libjava(const char* symbol);

/// Decodes text from the command line or the environment, as the locale says.
vm::Handle platform_string(vm::Thread& thread, const std::string& text);
/// A String[] of them.
vm::Handle platform_strings(vm::Thread& thread, const std::vector<std::string>& texts);
/// The options that the command line gave to the VM, as a String[].
vm::Handle new_vm_arguments(vm::Thread& thread);

}  // namespace runtime
