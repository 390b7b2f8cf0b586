/// Strings. Native code always gets a copy, even in a critical section: most strings are not stored as UTF-16.
#include "vm/objects/strings.h"

#include <algorithm>

#include "runtime/jni/function.h"
#include "vm/objects/library.h"

namespace runtime::jni {
namespace {

Handle from_utf16(Thread& thread, const jchar* text, jsize length) {
  return new_string(thread, std::u16string_view(reinterpret_cast<const char16_t*>(text), length));
}

Handle from_utf8(Thread& thread, const char* text) { return text ? new_string(thread, text) : Handle(); }

jsize utf16_length(Thread& thread, Handle string) { return string_length(thread, string); }

std::size_t utf8_length(Thread& thread, Handle string) { return to_utf8(thread, string).size(); }

template <class Unit, class Text>
Unit* terminated_copy(const Text& text, jboolean* is_copy) {
  if (is_copy) *is_copy = JNI_TRUE;
  Unit* copy = new Unit[text.size() + 1];
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

jchar* copy_utf16(Thread& thread, Handle string, jboolean* is_copy) {
  return terminated_copy<jchar>(to_utf16(thread, string), is_copy);
}

char* copy_utf8(Thread& thread, Handle string, jboolean* is_copy) {
  return terminated_copy<char>(to_utf8(thread, string), is_copy);
}

template <class Unit>
void release(JNIEnv* /*env*/, jstring /*string*/, const Unit* copy) {
  delete[] copy;
}

std::u16string substring(Thread& thread, Handle string, jsize start, jsize length) {
  if (start < 0 || length < 0 || start > utf16_length(thread, string) - length)
    throw_new(thread, "java/lang/StringIndexOutOfBoundsException");
  return to_utf16(thread, string, start, length);
}

void utf16_region(Thread& thread, Handle string, jsize start, jsize length, jchar* buffer) {
  std::copy_n(substring(thread, string, start, length).data(), length, buffer);
}

void utf8_region(Thread& thread, Handle string, jsize start, jsize length, char* buffer) {
  const std::string text = to_utf8(substring(thread, string, start, length));
  if (buffer) std::copy_n(text.c_str(), text.size() + 1, buffer);
}

}  // namespace

void add_string_functions(FunctionTable& table) {
  table.NewString = function<from_utf16>;
  table.NewStringUTF = function<from_utf8>;
  table.GetStringLength = function<utf16_length>;
  table.GetStringUTFLength = function<utf8_length>;
  table.GetStringUTFLengthAsLong = function<utf8_length>;
  table.GetStringChars = table.GetStringCritical = function<copy_utf16>;
  table.ReleaseStringChars = table.ReleaseStringCritical = release;
  table.GetStringUTFChars = function<copy_utf8>;
  table.ReleaseStringUTFChars = release;
  table.GetStringRegion = function<utf16_region>;
  table.GetStringUTFRegion = function<utf8_region>;
}

}  // namespace runtime::jni
