/// The parts of the class library that C++ code names. Declare them beside their user; each is looked up at first use:
///
///   LibraryField<std::int32_t> depth{"java/lang/Throwable", "depth"};
///   depth.set(throwable, 3);
///
/// A name that the library lacks is a fatal error.
#pragma once

#include <atomic>
#include <string_view>

#include "vm/classes/class.h"
#include "vm/core/handle.h"

namespace vm {

/// A class of the boot loader, such as "java/lang/String" or "[Ljava/lang/Object;".
class LibraryClass {
public:
  constexpr explicit LibraryClass(std::string_view name) : name_(name) {}

  /// Safepoints.
  Class& loaded(Thread& thread);
  Class& initialized(Thread& thread);

  /// Neither loads the class.
  Class* if_loaded();
  bool is_instance(Ref object);

private:
  std::string_view name_;
  std::atomic<Class*> class_ = nullptr;
};

inline LibraryClass object_class{"java/lang/Object"};
inline LibraryClass class_class{"java/lang/Class"};
inline LibraryClass string_class{"java/lang/String"};
inline LibraryClass linkage_error{"java/lang/LinkageError"};

class LibraryMethod {
public:
  constexpr LibraryMethod(std::string_view holder, std::string_view name, std::string_view descriptor)
      : holder_(holder), name_(name), descriptor_(descriptor) {}

  /// A safepoint: initialises the method's class.
  Method& get(Thread& thread);

private:
  LibraryClass holder_;
  std::string_view name_;
  std::string_view descriptor_;
  std::atomic<Method*> method_ = nullptr;
};

/// A field that `holder` declares, or that the VM injects into it (see injected_fields.cpp). The class must be loaded.
/// The object of a static field is the class's mirror. No access is a safepoint.
class LibraryFieldBase {
public:
  constexpr LibraryFieldBase(std::string_view holder, std::string_view name) : holder_(holder), name_(name) {}

  std::uint32_t offset() {
    // Relaxed is enough: every thread works out the same number.
    const std::uint32_t known = offset_.load(std::memory_order_relaxed);
    return known != 0 ? known : look_up();
  }

private:
  std::uint32_t look_up();

  std::string_view holder_;
  std::string_view name_;
  std::atomic<std::uint32_t> offset_ = 0;
};

/// T is a primitive's C++ type, a C++ pointer kept in a long field, or Object* for a reference.
template <class T>
class LibraryField : public LibraryFieldBase {
public:
  using LibraryFieldBase::LibraryFieldBase;

  // Acquire and release cost nothing on x86, and suit the volatile fields among these.
  T get(Ref object) { return object->at<std::atomic<T>>(offset()).load(std::memory_order_acquire); }
  void set(Ref object, T value) { object->at<std::atomic<T>>(offset()).store(value, std::memory_order_release); }
};

template <>
class LibraryField<Object*> : public LibraryFieldBase {
public:
  using LibraryFieldBase::LibraryFieldBase;

  gc::Slot& slot(Ref object) { return object->at<gc::Slot>(offset()); }
  Object* get(Thread& thread, Ref object) { return load(thread, slot(object)); }
  Handle handle(Thread& thread, Ref object) { return {thread, get(thread, object)}; }
  void set(Thread& thread, Ref object, Ref value) { store(thread, slot(object), *value); }
};

inline LibraryField<Object*> detail_message{"java/lang/Throwable", "detailMessage"};
inline LibraryField<Object*> throwable_cause{"java/lang/Throwable", "cause"};
inline LibraryField<Object*> thread_name{"java/lang/Thread", "name"};
inline LibraryField<Object*> thread_holder{"java/lang/Thread", "holder"};
inline LibraryField<bool> holder_daemon{"java/lang/Thread$FieldHolder", "daemon"};

}  // namespace vm
