#pragma once

#include <fmt/core.h>

#include <string_view>

#include "classfile/class_file.h"

namespace classfile {

/// The major versions at which the format's rules changed.
enum Version : std::uint16_t {
  kJava1 = 45,
  kJava1_4 = 48,
  kJava5 = 49,
  kJava6 = 50,
  kJava7 = 51,
  kJava8 = 52,
  kJava9 = 53,
  kJava11 = 55,
  kJava12 = 56,
  kJava16 = 60,
  kJava17 = 61,
  kJava25 = 69,
};

/// The checks that every part of the parser needs. Each throws a format error, worded as stock java words it.
class FormatChecker {
public:
  /// `file` is the one being filled in.
  FormatChecker(const ClassFile& file, const ClassFile::Options& options)
      : file_(file), class_name_(options.name.empty() ? "<Unknown>" : options.name), trusted_(options.trusted) {}

  bool trusted() const { return trusted_; }
  bool since(Version version) const { return file_.major_version >= version; }
  std::string_view class_name() const { return class_name_; }
  void set_class_name(std::string_view name) { class_name_ = name; }

  /// Adds " in class file NAME" to the message.
  template <class... Args>
  [[noreturn, gnu::cold]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    reject("{} in class file {}", fmt::vformat(format, fmt::make_format_args(args...)), class_name_);
  }
  template <class... Args>
  [[noreturn, gnu::cold]] static void reject(fmt::format_string<Args...> format, Args&&... args) {
    throw_format_error(format, fmt::make_format_args(args...));
  }

  /// Returns `index` if the pool has a `tag` there. `complaint` has a {} for the index.
  PoolIndex entry(PoolIndex index, Tag tag,
                  fmt::format_string<PoolIndex&> complaint = "Invalid constant pool index {}") const {
    if (file_.pool.tag(index) != tag) fail(complaint, index);
    return index;
  }
  PoolIndex entry_or_zero(PoolIndex index, Tag tag, fmt::format_string<PoolIndex&> complaint) const {
    return index == 0 ? 0 : entry(index, tag, complaint);
  }
  std::string_view utf8(PoolIndex index, fmt::format_string<PoolIndex&> complaint) const {
    return file_.pool.utf8(entry(index, Tag::utf8, complaint));
  }

  // These four pass anything in a trusted class.
  void class_reference(std::string_view name) const;
  void field(NameAndType field) const;
  void method_type(std::string_view descriptor) const;
  /// Returns the slots that the parameters take, or 0 in a trusted class.
  unsigned method(NameAndType method) const;

  void version(bool enable_preview) const;
  /// Returns the flags without those that mean nothing. `inner_name` is for an entry of InnerClasses.
  std::uint16_t class_access(std::uint16_t access, std::string_view inner_name = {}) const;
  std::uint16_t field_access(std::uint16_t access) const;
  std::uint16_t method_access(std::uint16_t access, std::string_view name) const;

private:
  [[noreturn]] static void throw_format_error(fmt::string_view format, fmt::format_args args);
  [[noreturn]] void illegal_name(std::string_view kind, std::string_view name) const;
  [[noreturn]] void illegal_descriptor(std::string_view kind, NameAndType member) const;
  void count_text(std::size_t bytes) const;
  bool is_legal_method_access(std::uint16_t access, bool is_constructor) const;

  const ClassFile& file_;
  std::string_view class_name_;
  bool trusted_;
  mutable std::size_t text_checked_ = 0;
};

}  // namespace classfile
