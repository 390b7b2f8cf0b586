#include "runtime/jdk.h"

#include <dlfcn.h>

#include <fstream>
#include <stdexcept>
#include <utility>

#include "runtime/jni/environment.h"
#include "runtime/jni/native_methods.h"
#include "runtime/natives/mapped_files.h"
#include "runtime/natives/table.h"
#include "runtime/settings.h"
#include "support/exit_handlers.h"
#include "support/reservation.h"
#include "support/text.h"
#include "support/version.h"

namespace runtime {
namespace {

std::optional<JdkLibrary> libjava;

[[noreturn]] void refuse_jdk(std::string_view why) {
  throw std::runtime_error(
      fmt::format("cannot use the JDK at '{}': {}. Set MINIVM_JDK to the folder of a JDK 25.", java_home(), why));
}

std::string checked_version() {
  std::ifstream release(java_home() + "/release");
  if (!release) refuse_jdk("it has no file 'release'");
  for (std::string line; std::getline(release, line);)
    if (line.starts_with("JAVA_VERSION=\"25")) return std::string(support::split(line, '"')[1]);
  refuse_jdk("it is not version 25");
}

}  // namespace

JdkLibrary::JdkLibrary(std::string_view file_name) {
  const bool was_own = std::exchange(support::is_running_own_libraries, true);  // classes load until the very end
  handle_ = dlopen(jdk_library(file_name).c_str(), RTLD_LAZY);
  support::is_running_own_libraries = was_own;
  if (!handle_) refuse_jdk(dlerror());
}

void* JdkLibrary::find(const char* name) const { return dlsym(handle_, name); }

JdkLibrary::Symbol JdkLibrary::operator[](const char* name) const {
  void* address = find(name);
  if (!address) refuse_jdk(dlerror());
  return {address};
}

Jdk::Jdk() {
  support::jdk_version = checked_version();
  libjava.emplace("libjava.so");
  const JdkLibrary libjimage("libjimage.so");
  void* (*open_image)(const char* path, std::int32_t* error) = libjimage["JIMAGE_Open"];
  find_resource_ = libjimage["JIMAGE_FindResource"];
  read_resource_ = libjimage["JIMAGE_GetResource"];

  // libjimage maps the whole file, and does not notice if that fails.
  std::error_code missing;
  const support::Bytes image_size{std::filesystem::file_size(jdk_library("modules"), missing)};
  if (!missing && !support::would_grant(image_size, {})) support::give_up_reserving(image_size);
  std::int32_t error = 0;
  image_ = open_image(jdk_library("modules").c_str(), &error);
  if (!image_) refuse_jdk("lib/modules cannot be read");

  patches_.emplace("", settings.boot_class_path);
  for (const std::string& patch : settings.module_patches) {
    // The library reports a patch that is not MODULE=PATH.
    const std::size_t equals = patch.find('=');
    if (equals != std::string::npos) patches_.emplace(patch.substr(0, equals), patch.substr(equals + 1));
  }
}

std::optional<std::vector<std::uint8_t>> Jdk::read_boot_class(std::string_view module, std::string_view name) {
  const std::string file_name = fmt::format("{}.class", name);
  if (const auto patch = patches_.find(module); patch != patches_.end()) {
    auto bytes = patch->second.read(file_name);
    if (bytes || module.empty()) return bytes;
  }
  std::int64_t size = 0;
  const std::int64_t location = find_resource_(image_, std::string(module).c_str(), "25", file_name.c_str(), &size);
  if (location == 0) return std::nullopt;
  std::vector<std::uint8_t> bytes(size);
  read_resource_(image_, location, bytes.data(), size);
  return bytes;
}

vm::Entry Jdk::bind_native(vm::Thread& /*thread*/, vm::Method& method) {
  note_native_method(method);
  const vm::Entry own = find_own_native(method);
  return own ? own : jni::call_native_method;
}

bool Jdk::preview_enabled() const { return settings.preview_enabled; }

bool Jdk::finalization_enabled() const { return settings.finalization_enabled; }

void* find_in_libjava(const char* symbol) { return libjava->find(symbol); }

vm::Handle platform_string(vm::Thread& thread, const std::string& text) {
  static jstring (*const decode)(JNIEnv*, const char*) = (*libjava)["JNU_NewStringPlatform"];
  jstring string = nullptr;
  {
    const jni::InNativeCode in_native_code(thread);
    string = decode(jni::environment_of(thread), text.c_str());
  }
  if (thread.pending_exception) throw vm::Thrown();
  return jni::handle_of(thread, string);
}

vm::Handle platform_strings(vm::Thread& thread, const std::vector<std::string>& texts) {
  std::vector<vm::Handle> strings;
  for (const std::string& text : texts) strings.push_back(platform_string(thread, text));
  return new_array_of(thread, vm::string_class.loaded(thread), strings);
}

vm::Handle new_vm_arguments(vm::Thread& thread) { return platform_strings(thread, settings.vm_arguments); }

}  // namespace runtime
