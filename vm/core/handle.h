/// How C++ code keeps an object across a safepoint.
///
/// A function that can reach a safepoint takes and returns Handles. One that takes an Object* cannot reach one,
/// except to throw.
#pragma once

#include "vm/core/object.h"

namespace vm {

/// A root that lasts until the innermost HandleScope ends. Copies are free and share the root.
/// A JNI local reference is a Handle's slot.
class Handle {
public:
  Handle() = default;
  Handle(Thread& thread, Object* object) : slot_(object ? thread.handles.push(object) : nullptr) {}
  explicit Handle(Object** slot) : slot_(slot) {}

  Object* operator*() const { return slot_ ? *slot_ : nullptr; }
  Object* operator->() const { return *slot_; }
  explicit operator bool() const { return **this != nullptr; }
  Array* array() const { return static_cast<Array*>(**this); }
  Object** slot() const { return slot_; }

private:
  Object** slot_ = nullptr;
};

/// Every call into the VM opens one. A long loop that makes handles needs its own.
class HandleScope {
public:
  explicit HandleScope(Thread& thread) : handles_(thread.handles), mark_(handles_.mark()) {}
  ~HandleScope() { handles_.cut(mark_); }
  HandleScope(const HandleScope&) = delete;

private:
  HandleStack& handles_;
  HandleStack::Mark mark_;
};

/// A parameter that takes either form. It reads a Handle only when used, so `f(handle, allocate())` is safe.
class Ref {
public:
  Ref(Object* object) : object_(object) {}
  Ref(Handle handle) : handle_(handle) {}

  Object* operator*() const { return handle_.slot() ? *handle_ : object_; }
  Object* operator->() const { return **this; }

private:
  Object* object_ = nullptr;
  Handle handle_;
};

/// Elements of a reference array, with no bounds or type check.
inline Object* element(Thread& thread, Ref array, std::size_t index) {
  return load(thread, static_cast<Array*>(*array)->elements<gc::Slot>()[index]);
}
inline void set_element(Thread& thread, Ref array, std::size_t index, Ref value) {
  store(thread, static_cast<Array*>(*array)->elements<gc::Slot>()[index], *value);
}

}  // namespace vm
