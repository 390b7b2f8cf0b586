/// An HPROF file, minivm's or HotSpot's. Its names, classes, stacks and roots are kept; its objects are read again for
/// each pass. Whatever is wrong with it throws Error.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "lab/heap/input.h"
#include "support/function_ref.h"

namespace lab::heap {

/// Of an object or a text. Zero is null.
using Id = std::uint64_t;

enum class ValueType : std::uint8_t { reference = 2, boolean = 4, char_, float_, double_, byte, short_, int_, long_ };
enum class RootKind : std::uint8_t { loaded_class, thread, jni_global, vm, local, native_local };

class Dump {
public:
  struct Field {
    Id name;
    ValueType type;
    std::uint64_t value = 0;  ///< of a static one
  };
  struct Class {
    Id id, super, loader, signers, domain;
    std::vector<Field> statics, fields;
  };
  struct Frame {
    Id method;
    std::uint32_t class_serial;
  };
  struct Root {
    Id object;
    RootKind kind;
    std::uint32_t thread = 0;  ///< its serial number
    std::uint32_t depth = 0;
  };
  struct Object {
    enum class Kind : std::uint8_t { class_, instance, object_array, primitive_array } kind;
    Id id;
    Id class_id = 0;                           ///< of an instance or an object array
    ValueType element = ValueType::reference;  ///< of an array
    std::uint32_t length = 0;                  ///< an array's elements, or an instance's bytes
  };

  explicit Dump(std::istream& stream);

  /// Always in the same order. `visit` may read() the object's fields or elements.
  void for_each_object(support::FunctionRef<void(const Object&)> visit);
  std::uint64_t read(ValueType type) { return input_.number(size_of(type)); }
  [[noreturn]] void damaged(std::string_view why) const { input_.damaged(why); }

  /// In the file, where a reference is an identifier.
  std::size_t size_of(ValueType type) const;
  std::uint64_t object_count() const { return object_count_; }
  const std::string& text(Id id) const;
  /// As in the source.
  std::string name_of_class(Id id) const;

  /// In the order in which for_each_object meets them.
  const std::vector<Class>& classes() const { return classes_; }
  const std::vector<Root>& roots() const { return roots_; }
  /// The classes that have a method on some stack.
  std::vector<Id> running_classes() const;
  /// Of a local root, as "Main.run". Empty if the dump does not say.
  std::string method_of(const Root& root) const;

private:
  void read_header();
  void read_record(std::uint8_t tag, std::uint64_t end);
  void read_entries(std::uint64_t end, bool keeps, support::FunctionRef<void(const Object&)> visit);
  Root read_root(std::uint8_t tag);
  Class read_class();
  Object read_object_head(std::uint8_t tag);
  ValueType read_type();
  Id read_id() { return input_.number(id_size_); }
  std::uint32_t read_u4() { return std::uint32_t(input_.number(4)); }

  Input input_;
  std::size_t id_size_ = 0;
  std::uint64_t object_count_ = 0;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> segments_;
  std::unordered_map<Id, std::string> texts_;
  std::unordered_map<Id, Id> class_names_;
  std::unordered_map<std::uint32_t, Id> class_by_serial_;
  std::unordered_map<Id, Frame> frames_;
  std::unordered_map<std::uint32_t, std::vector<Id>> stack_by_thread_;
  std::vector<Class> classes_;
  std::vector<Root> roots_;
};

}  // namespace lab::heap
