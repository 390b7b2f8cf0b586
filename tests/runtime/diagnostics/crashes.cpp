/// The native half of Troubled.java.
#include <jni.h>

extern "C" {

[[gnu::noinline]] int write_to(int* address) {
  int* volatile hidden = address;
  return *hidden = 1;
}

[[gnu::noinline]] int descend(int depth) {
  volatile char frame[512] = {};
  return depth < 0 ? 0 : descend(depth + 1) + frame[depth % 512];
}

jint Java_Troubled_callBack(JNIEnv* env, jclass self, jint how) {
  return env->CallStaticIntMethod(self, env->GetStaticMethodID(self, "calledBack", "(I)I"), how) + 1;
}

jint Java_Troubled_crash(JNIEnv* env, jclass /*self*/, jint how) {
  if (how == 1) return write_to(nullptr) + 1;
  if (how == 2) return descend(0) + 1;
  if (how == 3) env->FatalError("beyond repair");
  return 0;
}

}  // extern "C"
