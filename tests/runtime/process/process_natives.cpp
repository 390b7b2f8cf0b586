/// The native side of Surroundings.java.
#include <jni.h>
#include <pthread.h>

#include <cstdio>
#include <cstdlib>

namespace {

struct Farewell {
  ~Farewell() { std::puts("static"); }
} farewell;

[[gnu::destructor]] void on_unload() { std::puts("destructor"); }

JavaVM* java_vm = nullptr;

void* attach_and_detach(void* has_attached) {
  void* env = nullptr;
  if (java_vm->AttachCurrentThread(&env, nullptr) != JNI_OK) return nullptr;
  *static_cast<bool*>(has_attached) = true;
  java_vm->DetachCurrentThread();
  return nullptr;
}

}  // namespace

extern "C" {

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  java_vm = vm;
  std::atexit([] { std::puts("handler"); });
  return JNI_VERSION_21;
}

JNIEXPORT jboolean Java_Surroundings_attachesWithStack(JNIEnv* /*env*/, jclass /*self*/, jint kibibytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t(kibibytes) << 10);
  bool has_attached = false;
  pthread_t thread;
  if (pthread_create(&thread, &attributes, attach_and_detach, &has_attached) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return has_attached;
}

}  // extern "C"
