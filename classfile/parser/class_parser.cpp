/// The outline of a class file (JVMS 4.1, 4.5 and 4.6).
#include <algorithm>
#include <utility>

#include "classfile/byte_reader.h"
#include "classfile/class_file.h"
#include "classfile/parser/attribute_parser.h"
#include "classfile/parser/format_checker.h"
#include "classfile/parser/pool_parser.h"

namespace classfile {
namespace {

constexpr std::uint32_t kMagic = 0xCAFEBABE;
/// A hundred times the largest in the JDK.
constexpr std::size_t kMaxFileSize = std::size_t{64} << 20;
constexpr unsigned kMaxParameterSlots = 255;
constexpr std::string_view kObject = "java/lang/Object";

/// A key that two of the items share, if there is one.
template <class Item, class KeyOf>
auto find_duplicate(const std::vector<Item>& items, KeyOf key_of) {
  using Key = decltype(key_of(items.front()));
  std::vector<Key> keys(items.size());
  std::transform(items.begin(), items.end(), keys.begin(), key_of);
  std::sort(keys.begin(), keys.end());
  const auto duplicate = std::adjacent_find(keys.begin(), keys.end());
  return duplicate == keys.end() ? std::nullopt : std::optional<Key>(*duplicate);
}

class ClassParser {
public:
  ClassParser(ClassFile& file, const ClassFile::Options& options)
      : file_(file), options_(options), in_(file.bytes), check_(file, options) {}

  void parse() {
    if (file_.bytes.size() > kMaxFileSize) check_.fail("More than {} MiB", kMaxFileSize >> 20);
    read_version();
    PoolParser pool(file_.pool, check_);
    pool.read(in_);
    file_.access = check_.class_access(in_.u2());
    pool.check_entries();
    read_own_name();
    read_superclass();
    read_interfaces();

    AttributeParser attributes(file_, check_);
    file_.fields.resize(in_.u2());
    for (FieldInfo& field : file_.fields) read_field(field, attributes);
    file_.methods.resize(in_.u2());
    for (MethodInfo& method : file_.methods) read_method(method, attributes);
    attributes.read_for_class(in_);

    if (!in_.at_end()) check_.reject("Extra bytes at the end of class file {}", check_.class_name());
    if (pool.bootstrap_methods_needed() > file_.bootstrap_methods.size())
      check_.fail("{}",
                  file_.bootstrap_methods.empty() ? "Missing BootstrapMethods attribute" : "Short BootstrapMethods");
    if (!check_.trusted()) check_duplicates();
  }

private:
  void read_version() {
    if (const std::uint32_t magic = in_.u4(); magic != kMagic) check_.fail("Incompatible magic value {}", magic);
    file_.minor_version = in_.u2();
    file_.major_version = in_.u2();
    check_.version(options_.enable_preview);
  }

  void read_own_name() {
    file_.this_class = check_.entry(in_.u2(), Tag::class_, "Invalid this class index {} in constant pool");
    if (file_.name().starts_with('[')) check_.fail("Bad class name");
    check_.set_class_name(file_.name());
  }

  void read_superclass() {
    file_.super_class = in_.u2();
    if (file_.super_class == 0 && file_.name() == kObject) return;
    const std::string_view name =
        file_.pool.text(check_.entry(file_.super_class, Tag::class_, "Invalid superclass index {}"));
    if (name.starts_with('[')) check_.fail("Bad superclass name");
    if ((file_.access & kInterface) && name != kObject)
      check_.fail("Interfaces must have java.lang.Object as superclass");
  }

  void read_interfaces() {
    file_.interfaces.resize(in_.u2());
    for (PoolIndex& index : file_.interfaces) {
      index = check_.entry(in_.u2(), Tag::class_, "Interface name has bad constant pool index {}");
      if (file_.pool.text(index).starts_with('[')) check_.fail("Bad interface name");
    }
  }

  void read_field(FieldInfo& field, AttributeParser& attributes) {
    field.access = check_.field_access(in_.u2());
    field.name = check_.utf8(in_.u2(), "Invalid constant pool index {} for field name");
    field.descriptor = check_.utf8(in_.u2(), "Invalid constant pool index {} for field signature");
    check_.field(field);
    attributes.read_for_field(in_, field);
  }

  void read_method(MethodInfo& method, AttributeParser& attributes) {
    const std::uint16_t access = in_.u2();
    method.name = check_.utf8(in_.u2(), "Illegal constant pool index {} for method name");
    method.descriptor = check_.utf8(in_.u2(), "Illegal constant pool index {} for method signature");
    method.access = check_.method_access(access, method.name);
    const unsigned slots = check_.method(method) + (method.access & kStatic ? 0 : 1);
    if (slots > kMaxParameterSlots) check_.fail("Too many arguments in method signature");
    attributes.read_for_method(in_, method);
    if (method.code && slots > method.code->max_locals) check_.fail("Arguments can't fit into locals");
  }

  void check_duplicates() const {
    const auto class_key = [&](PoolIndex index) { return file_.pool.text(index); };
    const auto member_key = [](const MemberInfo& member) { return std::pair(member.name, member.descriptor); };
    if (const auto name = find_duplicate(file_.interfaces, class_key))
      check_.fail("Duplicate interface name \"{}\"", *name);
    if (const auto field = find_duplicate(file_.fields, member_key))
      check_.fail("Duplicate field name \"{}\" with signature \"{}\"", field->first, field->second);
    if (const auto method = find_duplicate(file_.methods, member_key))
      check_.fail("Duplicate method name \"{}\" with signature \"{}\"", method->first, method->second);
  }

  ClassFile& file_;
  const ClassFile::Options& options_;
  ByteReader in_;
  FormatChecker check_;
};

}  // namespace

std::unique_ptr<const ClassFile> ClassFile::parse(std::vector<std::uint8_t> bytes, const Options& options) {
  auto file = std::make_unique<ClassFile>();
  file->bytes = std::move(bytes);
  ClassParser(*file, options).parse();
  return file;
}

}  // namespace classfile
