/// Writes class files for tests, well-formed or not.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "classfile/bytecode.h"
#include "classfile/class_file.h"
#include "classfile/error.h"

namespace classfile::test {

struct Bytes : std::vector<std::uint8_t> {
  Bytes() = default;
  Bytes(int byte) { push_back(byte); }
  Bytes(Opcode opcode) { push_back(std::uint8_t(opcode)); }
  Bytes(std::initializer_list<Bytes> parts) {
    for (const Bytes& part : parts) *this += part;
  }
  void operator+=(const Bytes& more) { insert(end(), more.begin(), more.end()); }
};

inline Bytes u2(std::int64_t value) { return {int(value >> 8), int(value)}; }
inline Bytes u4(std::int64_t value) { return {u2(value >> 16), u2(value)}; }

/// A count, then the rows.
inline Bytes table(const std::vector<Bytes>& rows) {
  Bytes bytes = u2(std::ssize(rows));
  for (const Bytes& row : rows) bytes += row;
  return bytes;
}

struct Method {
  std::string descriptor;
  Bytes code;
  std::vector<ExceptionHandler> handlers;
  std::uint16_t access = kStatic;
  int max_stack = 8;
  int max_locals = 8;
  std::string name = "m";
  std::vector<Bytes> code_attributes;
};

/// A class called T. The functions that add to the pool return the new entry's index, as two bytes.
struct ClassBuilder {
  Bytes entry(Tag tag, const Bytes& body) {
    pool += {int(tag), body};
    return u2(pool_count++);
  }
  Bytes utf8(const std::string& text) {
    Bytes body = u2(std::ssize(text));
    body.insert(body.end(), text.begin(), text.end());
    return entry(Tag::utf8, body);
  }
  Bytes class_ref(const std::string& name) { return entry(Tag::class_, utf8(name)); }
  Bytes member(Tag tag, const std::string& name, const std::string& descriptor) {
    return entry(tag, {this_class, entry(Tag::name_and_type, {utf8(name), utf8(descriptor)})});
  }
  Bytes attribute(const std::string& name, const Bytes& body) { return {utf8(name), u4(std::ssize(body)), body}; }

  void add_field(int flags, const std::string& name, const std::string& descriptor,
                 const std::vector<Bytes>& field_attributes = {}) {
    fields.push_back({u2(flags), utf8(name), utf8(descriptor), table(field_attributes)});
  }

  void add(const Method& method) {
    std::vector<Bytes> handlers;
    for (const auto& [start, end, target, type] : method.handlers)
      handlers.push_back({u2(start), u2(end), u2(target), u2(type)});
    const Bytes code = {u2(method.max_stack), u2(method.max_locals), u4(std::ssize(method.code)),
                        method.code,          table(handlers),       table(method.code_attributes)};
    methods.push_back({u2(method.access), utf8(method.name), utf8(method.descriptor), u2(1), attribute("Code", code)});
  }

  Bytes bytes() const {
    return {u4(0xCAFEBABE), u2(minor),   u2(major), u2(pool_count), pool,           u2(access),
            this_class,     super_class, u2(0),     table(fields),  table(methods), table(attributes)};
  }
  std::unique_ptr<const ClassFile> parse() const { return ClassFile::parse(bytes(), {.name = "T"}); }

  int minor = 0;
  int major = 50;
  int pool_count = 1;
  Bytes pool;
  int access = kPublic;
  Bytes this_class = class_ref("T");
  Bytes super_class = class_ref("java/lang/Object");
  std::vector<Bytes> fields;
  std::vector<Bytes> methods;
  std::vector<Bytes> attributes;
};

/// The pool index of T, for a handler's catch type.
constexpr PoolIndex kThisClass = 2;

/// The message of the error of this kind that `action` throws.
template <class Action>
std::string error_from(Error::Kind kind, Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.kind() == kind ? error.what() : "an error of another kind";
  }
  return "no error";
}

}  // namespace classfile::test
