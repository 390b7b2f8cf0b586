/// The functions of libjvm.so that the JDK's libraries really call. The thread is stopped in them, or not attached.
#include <dlfcn.h>

#include <cfenv>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "gc/parts/journal.h"
#include "runtime/jni/function.h"
#include "runtime/settings.h"
#include "support/os_cpu.h"
#include "vm/vm.h"

using namespace runtime::jni;

namespace {

void raise(const char* class_name, const std::string& message) {
  enter<void>([&](Thread& thread) { throw_new(thread, class_name, message); });
}

}  // namespace

extern "C" {

void* JVM_LoadLibrary(const char* path, jboolean throws) {
  // A library that was built with -ffast-math turns off denormal numbers as it loads.
  std::fenv_t arithmetic;
  std::fegetenv(&arithmetic);
  void* library = dlopen(path, RTLD_LAZY);
  std::fesetenv(&arithmetic);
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

jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  const jint version = static_cast<JavaVMInitArgs*>(arguments)->version;
  return version != JNI_VERSION_1_1 && is_supported_version(version) ? JNI_OK : JNI_ERR;
}
/// Only code inside a running VM can reach this.
jint JNI_CreateJavaVM(JavaVM** /*vm*/, void** /*env*/, void* /*arguments*/) { return JNI_EEXIST; }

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

/// RMI asks how long ago the whole heap was last traced, and calls System.gc if that is too long.
jlong JVM_MaxObjectInspectionAge() {
  const support::Seconds last = vm::heap().journal().totals(gc::Journal::kMajorCollection).latest.end;
  return std::chrono::duration_cast<std::chrono::milliseconds>(support::uptime() - last).count();
}

/// As vsnprintf, but text that does not fit gives -1.
int jio_vsnprintf(char* buffer, std::size_t size, const char* format, std::va_list arguments) {
  const int length = std::vsnprintf(buffer, size, format, arguments);
  return length >= 0 && std::size_t(length) < size ? length : -1;
}

int jio_vfprintf(std::FILE* file, const char* format, std::va_list arguments) {
  return std::vfprintf(file, format, arguments);
}

}  // extern "C"
