#pragma once

#include <optional>
#include <vector>

#include "classfile/byte_reader.h"
#include "classfile/verifier/body.h"
#include "classfile/verifier/frame.h"

namespace classfile::verifier {

/// A table that cannot even be read. As on stock java, a class of version 50 gets no second chance after this.
struct MalformedStackMap : Error {
  explicit MalformedStackMap(const std::string& why)
      : Error(Kind::class_format, "StackMapTable format error: " + why) {}
};

/// A method's StackMapTable (JVMS 4.7.4), decoded: the frames that the compiler claims hold where control joins.
class StackMap {
public:
  /// The first frame is written as a change to the `parameters`.
  StackMap(Body& body, Types parameters);

  std::size_t size() const { return entries_.size(); }
  /// In ascending order.
  std::uint32_t bci(std::size_t number) const { return entries_[number].bci; }
  FrameView frame(std::size_t number) const;
  std::optional<FrameView> find(std::uint32_t bci) const;

private:
  /// A stretch of types_. Frames with the same locals share one.
  struct Run {
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };
  struct Entry {
    std::uint32_t bci = 0;
    Run locals;
    Run stack;
    bool must_construct = false;
  };

  Types types_in(Run run) const { return Types(types_).subspan(run.start, run.size); }
  void read(ByteReader& in, Types parameters);
  /// Of the uninitialized types. Last, as on stock java, so that this fault does not hide a MalformedStackMap.
  void check_makers() const;
  /// Turns the previous entry into the next, and returns its offset_delta.
  std::uint32_t read_entry(ByteReader& in, Entry& entry);
  void set_locals(Entry& entry, Run locals);
  Run chopped(Run locals, unsigned count) const;
  /// A copy of `prefix`, and `count` types more.
  Run read_types(ByteReader& in, unsigned count, Run prefix, std::size_t max_slots);
  ValueType read_type(ByteReader& in);

  Body& body_;
  std::vector<ValueType> types_;
  std::vector<Entry> entries_;
};

}  // namespace classfile::verifier
