/// The functions of libjvm.so that the JDK's libraries really call. The thread is stopped in them, or not attached.
#include <dlfcn.h>

#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "runtime/jni/function.h"
#include "runtime/settings.h"
#include "support/os_cpu.h"

using namespace runtime::jni;

namespace {

void raise(const char* class_name, const std::string& message) {
  enter<void>([&](Thread& thread) { throw_new(thread, class_name, message); });
}

/// Stands for any function of the management interface: each takes a JNIEnv, and returns in a register.
jlong management_is_missing() {
  raise("java/lang/UnsupportedOperationException", "java.lang.management is not available in this version of minivm");
  return 0;
}

constexpr jint kManagementVersion = 0x20040000;
jint management_version() { return kManagementVersion; }
jint optional_management_features(JNIEnv* /*env*/, std::uint32_t* features) {
  *features = 0;
  return JNI_OK;
}

}  // namespace

extern "C" {

void* JVM_LoadLibrary(const char* path, jboolean throws) {
  if (std::string_view(path).ends_with("/libawt.so")) {
    raise("java/lang/UnsatisfiedLinkError", "AWT is not supported by minivm");
    return nullptr;
  }
  void* library = dlopen(path, RTLD_LAZY);
  if (!library && throws) raise("java/lang/UnsatisfiedLinkError", fmt::format("{}: {}", path, dlerror()));
  return library;
}
void JVM_UnloadLibrary(void* library) { dlclose(library); }
void* JVM_FindLibraryEntry(void* library, const char* symbol) { return dlsym(library, symbol); }
void* JVM_LoadZipLibrary() { return dlopen(runtime::jdk_library("libzip.so").c_str(), RTLD_LAZY); }
jboolean JVM_IsSupportedJNIVersion(jint version) { return is_supported_version(version); }
jboolean JVM_IsStaticallyLinked() { return JNI_FALSE; }

jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  if (capacity > 0) vms[0] = java_vm();
  if (count) *count = 1;
  return JNI_OK;
}

void* JVM_RawMonitorCreate() { return new std::recursive_mutex; }
void JVM_RawMonitorDestroy(std::recursive_mutex* mutex) { delete mutex; }
jint JVM_RawMonitorEnter(std::recursive_mutex* mutex) {
  mutex->lock();
  return 0;
}
void JVM_RawMonitorExit(std::recursive_mutex* mutex) { mutex->unlock(); }

char* JVM_NativePath(char* path) { return path; }
jlong JVM_NanoTime() { return support::monotonic_nanoseconds(); }
jint JVM_ActiveProcessorCount() { return support::processor_count(); }
jstring JVM_GetTemporaryDirectory(JNIEnv* env) { return env->NewStringUTF("/tmp"); }

/// RMI asks how long ago the whole heap was last traced, and calls System.gc if that is too long. "Just now" stops it.
jlong JVM_MaxObjectInspectionAge() { return 0; }

/// The two functions that work let the library's classes initialise, so that a program gets an exception that it can
/// catch when it asks a bean for something.
void* JVM_GetManagement(jint /*version*/) {
  static std::array<void*, 41> functions = [] {
    std::array<void*, 41> table;
    table.fill(reinterpret_cast<void*>(management_is_missing));
    table[2] = reinterpret_cast<void*>(management_version);
    table[3] = reinterpret_cast<void*>(optional_management_features);
    return table;
  }();
  return functions.data();
}
jlong JVM_GetVmArguments() { return management_is_missing(); }
jlong JVM_CreateThreadSnapshot() { return management_is_missing(); }
jlong JVM_GetAllThreads() { return management_is_missing(); }

/// As vsnprintf, but text that does not fit gives -1.
int jio_vsnprintf(char* buffer, std::size_t size, const char* format, std::va_list arguments) {
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return length >= 0 && std::size_t(length) < size ? length : -1;
}

int jio_vfprintf(std::FILE* file, const char* format, std::va_list arguments) {
  return std::vfprintf(file, format, arguments);
}

}  // extern "C"
