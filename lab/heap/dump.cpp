#include "lab/heap/dump.h"

#include <algorithm>

#include "lab/common/error.h"
#include "lab/heap/text.h"

namespace lab::heap {
namespace {

enum RecordTag : std::uint8_t {
  kText = 1,
  kLoadClass,
  kFrame = 4,
  kTrace,
  kWholeHeap = 0x0c,
  kLastOfOldRecords = 0x0e,
  kSegment = 0x1c,
  kEndOfSegments = 0x2c,
};

enum EntryTag : std::uint8_t {
  kJniGlobal = 1,
  kJniLocal,
  kJavaFrame,
  kNativeStack,
  kStickyClass,
  kThreadBlock,
  kMonitor,
  kThread,
  kClass = 0x20,
  kInstance,
  kObjectArray,
  kPrimitiveArray,
  kUnknownRoot = 0xff,
};

constexpr std::size_t kSerialSize = 4;
constexpr std::size_t kRecordHeadSize = 9;

[[noreturn]] void cut_short(std::uint64_t size, std::string_view where) {
  throw Error("the dump is cut short: it ends after {} bytes, {}", size, where);
}

}  // namespace

Dump::Dump(std::istream& stream) : input_(stream) {
  read_header();
  bool has_ended = false;
  while (input_.position() < input_.size()) {
    input_.limit_to(input_.size());
    if (input_.size() - input_.position() < kRecordHeadSize) cut_short(input_.size(), "inside a record");
    const auto tag = std::uint8_t(input_.number(1));
    const bool has_objects = tag == kSegment || tag == kWholeHeap;
    if (tag == 0 || (tag > kLastOfOldRecords && !has_objects && tag != kEndOfSegments))
      damaged(fmt::format("no record has the tag {:#x}", tag));
    if (has_objects && has_ended) throw Error("the file holds more than one dump");
    input_.skip(4);  // the time
    const std::uint64_t length = read_u4();
    const std::uint64_t end = input_.position() + length;
    if (end > input_.size()) cut_short(input_.size(), fmt::format("inside a record that goes on to byte {}", end));
    input_.limit_to(end);
    read_record(tag, end);
    input_.seek(end);
    has_ended |= tag == kWholeHeap || tag == kEndOfSegments;
  }
  if (!has_ended || object_count_ == 0) cut_short(input_.size(), "before the last of its objects");
}

void Dump::read_header() {
  constexpr std::string_view kFamily = "JAVA PROFILE ";
  constexpr std::size_t kNameSize = kFamily.size() + 6, kTimeSize = 8;
  const std::string name = input_.bytes(std::min<std::uint64_t>(kNameSize, input_.size()));
  if (name.starts_with("\x1f\x8b")) throw Error("it is compressed. Run gunzip on it first");
  if (!name.starts_with(kFamily.substr(0, name.size()))) throw Error("it is not a heap dump in HPROF format");
  if (input_.size() < kNameSize + 4 + kTimeSize) cut_short(input_.size(), "inside its header");
  if (const std::string_view version = name.c_str() + kFamily.size(); version != "1.0.1" && version != "1.0.2")
    throw Error("only versions 1.0.1 and 1.0.2 of HPROF can be read, and so not Android's");
  id_size_ = read_u4();
  if (id_size_ != 4 && id_size_ != 8) damaged("an identifier must have 4 or 8 bytes");
  input_.skip(kTimeSize);
}

void Dump::read_record(std::uint8_t tag, std::uint64_t end) {
  if (tag == kText) {
    const Id id = read_id();
    texts_[id] = from_modified_utf8(input_.bytes(std::min<std::uint64_t>(end - input_.position(), kLongestName)));
  } else if (tag == kLoadClass) {
    const std::uint32_t serial = read_u4();
    const Id id = class_by_serial_[serial] = read_id();
    input_.skip(kSerialSize);
    class_names_[id] = read_id();
  } else if (tag == kFrame) {
    const Id id = read_id();
    const Id method = read_id();
    input_.skip(2 * id_size_);  // the descriptor and the source file
    frames_[id] = {method, read_u4()};
  } else if (tag == kTrace) {
    input_.skip(kSerialSize);
    std::vector<Id>& stack = stack_by_thread_[read_u4()] = {};
    for (std::uint32_t left = read_u4(); left > 0; --left) stack.push_back(read_id());
  } else if (tag == kSegment || tag == kWholeHeap) {
    segments_.emplace_back(input_.position(), end);
    read_entries(end, true, [&](const Object& /*object*/) { ++object_count_; });
  }
}

void Dump::for_each_object(support::FunctionRef<void(const Object&)> visit) {
  std::uint64_t count = 0;
  const auto check_unchanged = [](bool is_unchanged) {
    if (!is_unchanged) throw Error("the file has changed while it was being read");
  };
  for (const auto& [start, end] : segments_) {
    input_.seek(start);
    input_.limit_to(end);
    read_entries(end, false, [&](const Object& object) {
      check_unchanged(++count <= object_count_);
      visit(object);
    });
  }
  check_unchanged(count == object_count_);
}

void Dump::read_entries(std::uint64_t end, bool keeps, support::FunctionRef<void(const Object&)> visit) {
  while (input_.position() < end) {
    const auto tag = std::uint8_t(input_.number(1));
    if (tag == kClass) {
      Class klass = read_class();
      visit({.kind = Object::Kind::class_, .id = klass.id});
      if (keeps) classes_.push_back(std::move(klass));
    } else if (tag == kInstance || tag == kObjectArray || tag == kPrimitiveArray) {
      const Object object = read_object_head(tag);
      const std::uint64_t next = input_.end_of(object.length * (tag == kInstance ? 1 : size_of(object.element)));
      visit(object);
      input_.seek(next);
    } else if (const Root root = read_root(tag); keeps) {
      roots_.push_back(root);
    }
  }
}

Dump::Root Dump::read_root(std::uint8_t tag) {
  if (tag != kUnknownRoot && (tag < kJniGlobal || tag > kThread))
    damaged(fmt::format("no entry has the tag {:#x}", tag));
  const Id id = read_id();
  switch (tag) {
    case kJniGlobal: read_id(); return {id, RootKind::jni_global};
    case kJniLocal: return {id, RootKind::native_local, read_u4(), read_u4()};
    case kJavaFrame: return {id, RootKind::local, read_u4(), read_u4()};
    case kNativeStack:
    case kThreadBlock: return {id, RootKind::native_local, read_u4()};
    case kStickyClass: return {id, RootKind::loaded_class};
    case kThread: return {id, RootKind::thread, read_u4(), /* its trace */ read_u4()};
    default: return {id, RootKind::vm};
  }
}

Dump::Class Dump::read_class() {
  const Id id = read_id();
  input_.skip(kSerialSize);
  Class klass{id, read_id(), read_id(), read_id(), read_id()};
  input_.skip(2 * id_size_ + 4);  // two reserved identifiers, and the size of an instance in the file
  for (std::uint64_t constants = input_.number(2); constants > 0; --constants) {
    input_.skip(2);
    read(read_type());
  }
  for (std::uint64_t left = input_.number(2); left > 0; --left) {
    Field& field = klass.statics.emplace_back(Field{read_id(), read_type()});
    field.value = read(field.type);
  }
  for (std::uint64_t left = input_.number(2); left > 0; --left) klass.fields.push_back({read_id(), read_type()});
  return klass;
}

Dump::Object Dump::read_object_head(std::uint8_t tag) {
  const Id id = read_id();
  input_.skip(kSerialSize);
  if (tag == kInstance) return {.kind = Object::Kind::instance, .id = id, .class_id = read_id(), .length = read_u4()};
  const std::uint32_t length = read_u4();
  if (tag == kObjectArray)
    return {.kind = Object::Kind::object_array, .id = id, .class_id = read_id(), .length = length};
  const ValueType element = read_type();
  if (element == ValueType::reference) damaged("an array of primitives holds references");
  return {.kind = Object::Kind::primitive_array, .id = id, .element = element, .length = length};
}

ValueType Dump::read_type() {
  const auto type = ValueType(input_.number(1));
  if (type != ValueType::reference && (type < ValueType::boolean || type > ValueType::long_))
    damaged(fmt::format("no type has the number {}", int(type)));
  return type;
}

std::size_t Dump::size_of(ValueType type) const {
  return type == ValueType::reference ? id_size_ : std::size_t{1} << (int(type) & 3);
}

const std::string& Dump::text(Id id) const {
  const auto found = texts_.find(id);
  if (found == texts_.end()) throw Error("the dump is damaged: it lacks the name {:#x}", id);
  return found->second;
}

std::string Dump::name_of_class(Id id) const {
  const auto found = class_names_.find(id);
  if (found == class_names_.end()) throw Error("the dump is damaged: the class {:#x} has no name", id);
  return source_name(text(found->second));
}

std::vector<Id> Dump::running_classes() const {
  std::vector<Id> running;
  for (const auto& [id, frame] : frames_)
    if (class_by_serial_.contains(frame.class_serial)) running.push_back(class_by_serial_.at(frame.class_serial));
  std::ranges::sort(running);
  running.erase(std::unique(running.begin(), running.end()), running.end());
  return running;
}

std::string Dump::method_of(const Root& root) const {
  const auto stack = stack_by_thread_.find(root.thread);
  if (stack == stack_by_thread_.end() || root.depth >= stack->second.size()) return "";
  const auto frame = frames_.find(stack->second[root.depth]);
  if (frame == frames_.end() || !class_by_serial_.contains(frame->second.class_serial)) return "";
  return name_of_class(class_by_serial_.at(frame->second.class_serial)) + '.' + text(frame->second.method);
}

}  // namespace lab::heap
