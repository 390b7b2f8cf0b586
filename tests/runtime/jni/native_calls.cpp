/// The native half of NativeCalls.java.
#include <jni.h>
#include <pmmintrin.h>

#include <algorithm>
#include <initializer_list>
#include <set>
#include <string>
#include <thread>
#include <utility>

namespace {

/// What -ffast-math adds to a library.
[[gnu::constructor]] void flush_denormals() {
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
}

JavaVM* java_vm = nullptr;
jobject strong_reference = nullptr;
jweak weak_reference = nullptr;
jweak weak_reference_to_strong = nullptr;

jobjectArray array_of(JNIEnv* env, const char* class_name, std::initializer_list<jobject> elements) {
  jobjectArray array = env->NewObjectArray(static_cast<jsize>(elements.size()), env->FindClass(class_name), nullptr);
  jsize index = 0;
  for (jobject element : elements) env->SetObjectArrayElement(array, index++, element);
  return array;
}

jobjectArray strings(JNIEnv* env, std::initializer_list<jobject> elements) {
  return array_of(env, "java/lang/String", elements);
}

void collect(JNIEnv* env) {
  jclass system = env->FindClass("java/lang/System");
  env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
}

jint registered(JNIEnv* /*env*/, jclass /*self*/) { return 2; }

}  // namespace

extern "C" {

jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  java_vm = vm;
  JNIEnv* env = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_21);
  const JNINativeMethod method{const_cast<char*>("registered"), const_cast<char*>("()I"),
                               reinterpret_cast<void*>(registered)};
  env->RegisterNatives(env->FindClass("NativeCalls"), &method, 1);
  return JNI_VERSION_21;
}

void Java_NativeCalls_recurse(JNIEnv* env, jclass self) {
  env->CallStaticVoidMethod(self, env->GetStaticMethodID(self, "recurse", "()V"));
}

jint Java_NativeCalls_readHidden(JNIEnv* env, jclass /*self*/, jobject object) {
  return env->GetIntField(object, env->GetFieldID(env->GetObjectClass(object), "hidden", "I"));
}

jobject Java_NativeCalls_passOn(JNIEnv* env, jclass self, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j,
                                jfloat f, jdouble d, jobject o) {
  collect(env);
  jmethodID join = env->GetStaticMethodID(self, "join", "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;");
  const jvalue values[] = {{.z = z}, {.b = b}, {.c = c}, {.s = s}, {.i = i}, {.j = j}, {.f = f}, {.d = d}, {.l = o}};
  return strings(env, {env->CallStaticObjectMethod(self, join, z, b, c, s, i, j, f, d, o),
                       env->functions->CallStaticObjectMethod(env, self, join, z, b, c, s, i, j, f, d, o),
                       env->CallStaticObjectMethodA(self, join, values)});
}

jbyte Java_NativeCalls_negate__B(JNIEnv* /*env*/, jclass /*self*/, jbyte value) { return static_cast<jbyte>(-value); }
jfloat Java_NativeCalls_negate__F(JNIEnv* /*env*/, jclass /*self*/, jfloat value) { return -value; }
jint Java_NativeCalls_r_000e9gime_11(JNIEnv* /*env*/, jclass /*self*/) { return 1; }

jboolean Java_NativeCalls_holdsOwnLock(JNIEnv* env, jobject self) {
  env->MonitorEnter(self);
  env->MonitorExit(self);
  jclass thread = env->FindClass("java/lang/Thread");
  return env->CallStaticBooleanMethod(thread, env->GetStaticMethodID(thread, "holdsLock", "(Ljava/lang/Object;)Z"),
                                      self);
}

jobject Java_NativeCalls_build(JNIEnv* env, jclass /*self*/) {
  jclass derived = env->FindClass("NativeCalls$Derived");
  jobject object = env->NewObject(derived, env->GetMethodID(derived, "<init>", "(Ljava/lang/String;)V"), nullptr);
  jfieldID small = env->GetFieldID(derived, "small", "B");
  jfieldID scale = env->GetStaticFieldID(derived, "scale", "D");
  env->SetStaticDoubleField(derived, scale,
                            env->GetStaticDoubleField(derived, scale) * env->GetByteField(object, small));
  env->SetByteField(object, small, -128);
  env->SetObjectField(object, env->GetFieldID(derived, "label", "Ljava/lang/String;"), env->NewStringUTF("built"));
  return object;
}

jobject Java_NativeCalls_dispatch(JNIEnv* env, jclass /*self*/, jobject receiver) {
  jclass base = env->GetSuperclass(env->GetObjectClass(receiver));
  jmethodID name = env->GetMethodID(base, "name", "()Ljava/lang/String;");
  return strings(env, {env->CallObjectMethod(receiver, name), env->CallNonvirtualObjectMethod(receiver, base, name)});
}

jobject Java_NativeCalls_catchFailure(JNIEnv* env, jclass self) {
  env->CallStaticVoidMethod(self, env->GetStaticMethodID(self, "fail", "()V"));
  jthrowable exception = env->ExceptionCheck() ? env->ExceptionOccurred() : nullptr;
  env->ExceptionClear();
  return exception;
}

void Java_NativeCalls_provoke(JNIEnv* env, jclass self, jint which) {
  jint buffer[2];
  switch (which) {
    case 0: env->ThrowNew(env->FindClass("java/io/IOException"), "from C"); break;
    case 1: env->Throw(static_cast<jthrowable>(Java_NativeCalls_catchFailure(env, self))); break;
    case 2: env->FindClass("no/Such"); break;
    case 3: env->GetStaticMethodID(self, "fail", "()I"); break;
    case 4: env->GetFieldID(self, "absent", "I"); break;
    case 5: env->GetIntArrayRegion(env->NewIntArray(3), 2, 2, buffer); break;
    case 6: env->SetObjectArrayElement(array_of(env, "[I", {nullptr}), 0, self); break;
    default: env->AllocObject(env->FindClass("java/lang/Number"));
  }
  env->DeleteGlobalRef(env->NewGlobalRef(self));  // must leave the exception pending
}

jobject Java_NativeCalls_recode(JNIEnv* env, jclass /*self*/, jstring text) {
  const char* utf8 = env->GetStringUTFChars(text, nullptr);
  jstring from_utf8 = env->NewStringUTF(utf8);
  env->ReleaseStringUTFChars(text, utf8);
  const jchar* utf16 = env->GetStringChars(text, nullptr);
  jstring from_utf16 = env->NewString(utf16, env->GetStringLength(text));
  env->ReleaseStringChars(text, utf16);

  char utf8_part[8];
  jchar utf16_part[2];
  env->GetStringUTFRegion(text, 1, 2, utf8_part);
  env->GetStringRegion(text, 1, 2, utf16_part);
  const std::string lengths =
      std::to_string(env->GetStringLength(text)) + " " + std::to_string(env->GetStringUTFLength(text));
  return strings(env, {from_utf8, from_utf16, env->NewStringUTF(utf8_part), env->NewString(utf16_part, 2),
                       env->NewStringUTF(lengths.c_str())});
}

void Java_NativeCalls_edit(JNIEnv* env, jclass /*self*/, jintArray values) {
  jint* copy = env->GetIntArrayElements(values, nullptr);
  copy[0] = 10;
  env->ReleaseIntArrayElements(values, copy, JNI_COMMIT);
  copy[1] = 20;
  env->ReleaseIntArrayElements(values, copy, JNI_ABORT);

  auto* pinned = static_cast<jint*>(env->GetPrimitiveArrayCritical(values, nullptr));
  pinned[2] = 30;
  env->ReleasePrimitiveArrayCritical(values, pinned, 0);
  const jint last = 40;
  env->SetIntArrayRegion(values, 3, 1, &last);
}

jint Java_NativeCalls_countWithLocals(JNIEnv* env, jclass /*self*/, jint count) {
  jint total = 0;
  for (jint i = 0; i < count; ++i) {
    env->PushLocalFrame(2);
    env->NewIntArray(1);
    auto* survivor = static_cast<jarray>(env->PopLocalFrame(env->NewIntArray(2)));
    if (i == count / 2) collect(env);
    total += env->GetArrayLength(survivor);
    if (i % 2 == 0) env->DeleteLocalRef(survivor);
  }
  return total;
}

void Java_NativeCalls_remember(JNIEnv* env, jclass /*self*/, jobject strong, jobject weak) {
  strong_reference = env->NewGlobalRef(strong);
  weak_reference = env->NewWeakGlobalRef(weak);
  weak_reference_to_strong = env->NewWeakGlobalRef(strong);
}

jobject Java_NativeCalls_recall(JNIEnv* env, jclass /*self*/) {
  const bool consistent = env->IsSameObject(weak_reference, nullptr) &&
                          env->IsSameObject(strong_reference, weak_reference_to_strong) &&
                          env->GetObjectRefType(weak_reference) == JNIWeakGlobalRefType;
  return array_of(
      env, "java/lang/Object",
      {strong_reference, env->NewLocalRef(weak_reference), env->NewStringUTF(consistent ? "same" : "differ")});
}

jobject Java_NativeCalls_wrap(JNIEnv* env, jclass /*self*/) {
  static jbyte memory[] = {7, 8, 9};
  jobject buffer = env->NewDirectByteBuffer(memory, sizeof memory);
  return env->GetDirectBufferAddress(buffer) == memory && env->GetDirectBufferCapacity(buffer) == 3 ? buffer : nullptr;
}

jobject Java_NativeCalls_reflect(JNIEnv* env, jclass /*self*/, jobject method) {
  return env->ToReflectedMethod(env->FindClass("java/lang/Object"), env->FromReflectedMethod(method), JNI_FALSE);
}

jobject Java_NativeCalls_onNativeThread(JNIEnv* /*env*/, jclass /*self*/) {
  jobject description = nullptr;
  std::thread([&] {
    JNIEnv* env = nullptr;
    JavaVMAttachArgs arguments{JNI_VERSION_21, const_cast<char*>("visitor"), nullptr};
    java_vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env), &arguments);
    jclass self = env->FindClass("NativeCalls");
    jmethodID describe = env->GetStaticMethodID(self, "describeThread", "()Ljava/lang/String;");
    description = env->NewGlobalRef(env->CallStaticObjectMethod(self, describe));
    java_vm->DetachCurrentThread();
  }).join();
  return description;
}

jint Java_NativeCalls_emptyTableEntries(JNIEnv* env, jclass /*self*/) {
  const auto* entries = reinterpret_cast<void* const*>(env->functions);
  return static_cast<jint>(std::count(entries, entries + sizeof(JNINativeInterface_) / sizeof(void*), nullptr));
}

/// Deletes each reference after making the next, as a walk along a list does.
jboolean Java_NativeCalls_reusesDeletedLocals(JNIEnv* env, jclass self) {
  std::set<jobject> used;
  jobject current = env->NewLocalRef(self);
  for (int i = 0; i < 10'000; ++i) {
    used.insert(current);
    env->DeleteLocalRef(std::exchange(current, env->NewLocalRef(current)));
  }
  return used.size() < 1000 && env->IsSameObject(current, self);
}

jobject Java_NativeCalls_abandonLock(JNIEnv* env, jclass /*self*/, jobject lock) {
  jobject shared = env->NewGlobalRef(lock);
  jobject description = nullptr;
  std::thread([&] {
    JNIEnv* own = nullptr;
    java_vm->AttachCurrentThread(reinterpret_cast<void**>(&own), nullptr);
    for (int i = 0; i < 3; ++i) own->MonitorEnter(shared);
    own->MonitorExit(shared);
    jclass self = own->FindClass("NativeCalls");
    description = own->NewGlobalRef(
        own->CallStaticObjectMethod(self, own->GetStaticMethodID(self, "describeThread", "()Ljava/lang/String;")));
    java_vm->DetachCurrentThread();
  }).join();
  return description;
}

jobject Java_NativeCalls_edgeCases(JNIEnv* env, jclass self) {
  const auto text = [&](jint value) { return env->NewStringUTF(std::to_string(value).c_str()); };
  void* other = nullptr;
  return strings(env, {text(env->EnsureLocalCapacity(-1)), text(env->PushLocalFrame(-1)),
                       text(java_vm->GetEnv(&other, 0x00010003)), text(java_vm->DetachCurrentThread()),
                       text(env->IsSameObject(env->PopLocalFrame(self), self)),
                       text(env->IsSameObject(env->FindClass("LNativeCalls;"), self)), text(env->GetVersion() >> 16)});
}

jobject Java_NativeCalls_invocationApi(JNIEnv* env, jclass /*self*/) {
  const auto text = [&](jint value) { return env->NewStringUTF(std::to_string(value).c_str()); };
  JavaVMInitArgs arguments{.version = JNI_VERSION_1_8};
  JavaVMInitArgs unknown{.version = 7};
  JavaVM* second = nullptr;
  void* second_env = nullptr;
  return strings(env, {text(JNI_GetDefaultJavaVMInitArgs(&arguments)), text(JNI_GetDefaultJavaVMInitArgs(&unknown)),
                       text(JNI_CreateJavaVM(&second, &second_env, &arguments))});
}

}  // extern "C"
