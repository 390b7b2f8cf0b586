#include "runtime/heap_dump/hprof_writer.h"

#include <unordered_map>

#include "support/log.h"
#include "vm/objects/library.h"
#include "vm/objects/mirrors.h"

namespace runtime {
namespace {

using namespace vm;
using classfile::Type;
using Entry = HprofFile::Entry;
using Record = HprofFile::Record;
using Serial = std::uint32_t;

const support::Log dump_log{"heapdump"};

LibraryField<Object*> loader_in_mirror{"java/lang/Class", "classLoader"};
LibraryField<Object*> domain_in_mirror{"java/lang/Class", "protectionDomain"};

constexpr std::size_t kIdSize = 8;
constexpr std::uint64_t kNoId = 0;
/// Every object must name the stack trace of its allocation. This one is empty, and those of the threads follow it.
constexpr Serial kEmptyTrace = 1;

/// The primitive types have the numbers of `newarray`, in HPROF as in classfile::Type.
std::uint8_t tag_of(Type type) { return type == Type::reference ? 2 : std::uint8_t(type); }
std::size_t size_in_dump(Type type) { return std::size_t{1} << classfile::size_shift(type); }

/// Analysers know that a referent is weak, but would follow any other reference. So this kind is written as a long.
bool is_weak_field(const Field& field) {
  return field.is_weak() && !(field.name == "referent" && field.holder->is_boot_class("java/lang/ref/Reference"));
}
Type type_in_dump(const Field& field) { return is_weak_field(field) ? Type::long_ : field.type; }

class HprofWriter {
public:
  HprofWriter(const HeapSnapshot& snapshot, HprofFile& file) : snapshot_(snapshot), file_(file) {}

  /// Some readers need the records of each kind to lie together, and so each name is written before any other record.
  void write() {
    for (const Class* klass : snapshot_.classes())
      if (!klass->is_primitive()) describe(*klass);
    for (const HeapSnapshot::Stack& stack : snapshot_.stacks())
      for (const Activation call : stack) names_of(*call.method);

    for (const Class* klass : classes_) {
      const Description& description = descriptions_.at(klass);
      file_.begin(Record::load_class, 2 * sizeof(Serial) + 2 * kIdSize);
      file_.put(description.serial, snapshot_.mirror(*klass), kEmptyTrace, text(klass->name));
    }
    write_stacks();
    for (const Class* klass : classes_) write_class(*klass);
    snapshot_.objects().for_each([&](Object* object) { write_object(object); });
    for (const HeapSnapshot::Root& root : snapshot_.roots()) write_root(root);
  }

private:
  struct NamedField {
    std::uint64_t name;
    const Field* field;
  };
  struct Description {
    Serial serial = 0;
    std::vector<NamedField> statics;
    std::vector<NamedField> fields;
    /// With the inherited ones after them.
    std::vector<const Field*> instance_fields;
    std::uint32_t instance_bytes = 0;
  };

  /// Gives its identifier, and writes it if it is new.
  std::uint64_t text(std::string_view content) {
    const auto [place, is_new] = texts_.try_emplace(std::string(content), texts_.size() + 1);
    if (is_new) {
      file_.begin(Record::text, kIdSize + content.size());
      file_.put(place->second);
      file_.put_bytes(std::as_bytes(std::span(content)));
    }
    return place->second;
  }

  std::array<std::uint64_t, 3> names_of(const Method& method) {
    return {text(method.name), text(method.descriptor), text(method.holder->file->source_file)};
  }

  void describe(const Class& klass) {
    Description& description = descriptions_[classes_.emplace_back(&klass)];
    description.serial = Serial(classes_.size());
    text(klass.name);
    for (const Field& field : klass.fields) {
      const std::uint64_t name = text(is_weak_field(field) ? fmt::format("{} (@weak)", field.name) : field.name);
      (field.is_static() ? description.statics : description.fields).push_back({name, &field});
    }
    for (const Class* holder = &klass; holder; holder = holder->super) {
      for (const Field& field : holder->fields) {
        if (field.is_static()) continue;
        description.instance_fields.push_back(&field);
        description.instance_bytes += size_in_dump(field.type);
      }
    }
    // The format has no place for what the Class object itself refers to, such as the values of ClassValues.
    Object* mirror = snapshot_.mirror(klass);
    for (const Field& field : mirror->klass().fields) {
      if (field.is_static() || field.type != Type::reference || !snapshot_.read(mirror, field.offset)) continue;
      if (field.offset == loader_in_mirror.offset() || field.offset == domain_in_mirror.offset()) continue;
      description.statics.push_back({text(fmt::format("<{}>", field.name)), &field});
    }
  }

  void write_stacks() {
    std::uint64_t frame = 0;
    for (const HeapSnapshot::Stack& stack : snapshot_.stacks()) {
      for (const Activation call : stack) {
        constexpr std::int32_t kNativeLine = -3;
        const auto [name, descriptor, source] = names_of(*call.method);
        file_.begin(Record::frame, 4 * kIdSize + 2 * sizeof(Serial));
        file_.put(++frame, name, descriptor, source, descriptions_.at(call.method->holder).serial,
                  call.method->is(classfile::kNative) ? kNativeLine : call.line());
      }
    }
    frame = 0;
    Serial thread = 0;
    const auto write_trace = [&](std::size_t depth) {
      file_.begin(Record::trace, 3 * sizeof(Serial) + depth * kIdSize);
      file_.put(kEmptyTrace + thread, thread, Serial(depth));
      while (depth-- > 0) file_.put(++frame);
      ++thread;
    };
    write_trace(0);
    for (const HeapSnapshot::Stack& stack : snapshot_.stacks()) write_trace(stack.size());
  }

  void write_class(const Class& klass) {
    const Description& description = descriptions_.at(&klass);
    Object* mirror = snapshot_.mirror(klass);
    // Readers must otherwise guess at sizes.
    const std::pair<std::uint64_t, std::uint32_t> sizes[] = {{class_size_name_, klass.mirror_shape.fixed_size},
                                                             {instance_size_name_, klass.fixed_size}};
    const auto own_statics = std::span(sizes).first(klass.is_array() ? 1 : 2);
    // Only a class with nearly 65,535 static fields loses any.
    const auto statics = std::span(description.statics)
                             .first(std::min<std::size_t>(description.statics.size(), UINT16_MAX - own_statics.size()));

    std::size_t size = 7 * kIdSize + 2 * sizeof(Serial) + 3 * sizeof(std::uint16_t);
    size += (statics.size() + own_statics.size() + description.fields.size()) * (kIdSize + 1) + own_statics.size() * 4;
    for (const NamedField& each : statics) size += size_in_dump(each.field->type);
    file_.begin(Entry::class_dump, size);
    file_.put(mirror, kEmptyTrace, klass.super ? snapshot_.mirror(*klass.super) : nullptr,
              snapshot_.read(mirror, loader_in_mirror.offset()), /* signers */ kNoId,
              snapshot_.read(mirror, domain_in_mirror.offset()), kNoId, kNoId, description.instance_bytes,
              /* constants */ std::uint16_t{0}, std::uint16_t(statics.size() + own_statics.size()));
    for (const auto& [name, field] : statics) {
      file_.put(name, tag_of(type_in_dump(*field)));
      write_field(mirror, *field);
    }
    for (const auto& [name, value] : own_statics) file_.put(name, tag_of(Type::int_), value);
    file_.put(std::uint16_t(description.fields.size()));
    for (const auto& [name, field] : description.fields) file_.put(name, tag_of(type_in_dump(*field)));
  }

  void write_field(Object* object, const Field& field) {
    if (field.type == Type::reference) return file_.put(snapshot_.read(object, field.offset));
    file_.put_value(&object->at<std::byte>(field.offset), size_in_dump(field.type));
  }

  void write_object(Object* object) {
    const Class& klass = object->klass();
    if (klass.is_array()) return write_array(static_cast<Array*>(object));
    if (is_mirror(object) && !class_of_mirror(object).is_primitive()) return;
    const Description& description = descriptions_.at(&klass);
    file_.begin(Entry::instance, 2 * kIdSize + 2 * sizeof(Serial) + description.instance_bytes);
    file_.put(object, kEmptyTrace, snapshot_.mirror(klass), description.instance_bytes);
    for (const Field* field : description.instance_fields) write_field(object, *field);
  }

  void write_array(Array* array) {
    const Class& klass = array->klass();
    const Type type = klass.component->primitive;
    const std::size_t size = size_in_dump(type);
    const std::size_t head = kIdSize + 2 * sizeof(Serial) + (type == Type::reference ? kIdSize : 1);
    const auto length = std::uint32_t(std::min<std::size_t>(array->length, (HprofFile::kLargestEntry - head) / size));
    if (length != std::uint32_t(array->length))
      dump_log.warning("HPROF holds only {} of the {} elements of a {}", length, array->length, klass.java_name());

    file_.begin(type == Type::reference ? Entry::object_array : Entry::primitive_array, head + length * size);
    file_.put(array, kEmptyTrace, length);
    type == Type::reference ? file_.put(snapshot_.mirror(klass)) : file_.put(tag_of(type));
    if (size == 1) return file_.put_bytes({&array->at<std::byte>(klass.fixed_size), length});
    for (std::size_t offset = klass.fixed_size; offset < klass.fixed_size + length * size; offset += size)
      type == Type::reference ? file_.put(snapshot_.read(array, offset))
                              : file_.put_value(&array->at<std::byte>(offset), size);
  }

  void write_root(const HeapSnapshot::Root& root) {
    const auto write = [&](Entry tag, auto... rest) {
      file_.begin(tag, (kIdSize + ... + sizeof rest));
      file_.put(root.object, rest...);
    };
    const Serial thread = root.stack + 1;
    constexpr std::int32_t kNoFrame = -1;
    using Kind = HeapSnapshot::RootKind;
    switch (root.kind) {
      case Kind::permanent_class:
        return write(class_of_mirror(root.object).is_primitive() ? Entry::unknown_root : Entry::sticky_class);
      case Kind::jni_global: return write(Entry::jni_global, kNoId);
      case Kind::thread: return write(Entry::thread, thread, kEmptyTrace + thread);
      case Kind::frame: return write(Entry::java_frame, thread, root.depth);
      case Kind::handle: return write(Entry::jni_local, thread, kNoFrame);
      case Kind::other: return write(Entry::unknown_root);
    }
  }

  const HeapSnapshot& snapshot_;
  HprofFile& file_;
  std::unordered_map<std::string, std::uint64_t> texts_;
  const std::uint64_t class_size_name_ = text("<classSize>");
  const std::uint64_t instance_size_name_ = text("<instanceSize>");
  std::vector<const Class*> classes_;
  std::unordered_map<const Class*, Description> descriptions_;
};

}  // namespace

void write_hprof(const HeapSnapshot& snapshot, HprofFile& file) { HprofWriter(snapshot, file).write(); }

}  // namespace runtime
