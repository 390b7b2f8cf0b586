/// The native half of WeakNatives.java.
#include <jni.h>

#include <string>

namespace {

constexpr const char* kObject = "Ljava/lang/Object;";
jweak handle;

}  // namespace

extern "C" {

JNIEXPORT jobject Java_WeakNatives_hold(JNIEnv* env, jclass self, jobject value) {
  jobject holder = env->AllocObject(self);
  env->SetObjectField(holder, env->GetFieldID(self, "field", kObject), value);
  env->SetStaticObjectField(self, env->GetStaticFieldID(self, "shared", kObject), value);
  handle = env->NewWeakGlobalRef(value);
  return holder;
}

JNIEXPORT jstring Java_WeakNatives_holding(JNIEnv* env, jobject holder) {
  jclass self = env->GetObjectClass(holder);
  std::string names;
  if (env->GetObjectField(holder, env->GetFieldID(self, "field", kObject))) names += " field";
  if (env->GetStaticObjectField(self, env->GetStaticFieldID(self, "shared", kObject))) names += " shared";
  if (!env->IsSameObject(handle, nullptr)) names += " handle";
  return env->NewStringUTF(names.c_str());
}
}
