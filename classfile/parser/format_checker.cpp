#include "classfile/parser/format_checker.h"

#include <bit>

#include "classfile/error.h"
#include "classfile/parser/names.h"

namespace classfile {
namespace {

constexpr std::uint16_t kPreviewMinorVersion = 0xFFFF;
/// A name is checked at each use, so a small file could ask for gigabytes of this.
constexpr std::size_t kMaxTextChecked = std::size_t{128} << 20;

constexpr unsigned kVisibility = kPublic | kPrivate | kProtected;
constexpr unsigned kClassFlags = kPublic | kFinal | kSuper | kInterface | kAbstract | kSynthetic | kAnnotation | kEnum;
constexpr unsigned kInnerClassFlags = kClassFlags | kVisibility | kStatic;
constexpr unsigned kFieldFlags = kVisibility | kStatic | kFinal | kVolatile | kTransient | kSynthetic | kEnum;
constexpr unsigned kMethodFlags =
    kVisibility | kStatic | kFinal | kSynchronized | kBridge | kVarargs | kNative | kAbstract | kStrict | kSynthetic;

bool has_all(unsigned access, unsigned flags) { return (access & flags) == flags; }
int count_of(unsigned access, unsigned flags) { return std::popcount(access & flags); }

}  // namespace

void FormatChecker::throw_format_error(fmt::string_view format, fmt::format_args args) {
  throw Error(Error::Kind::class_format, fmt::vformat(format, args));
}

void FormatChecker::illegal_name(std::string_view kind, std::string_view name) const {
  reject("Illegal {} name \"{}\" in class {}", kind, name, class_name_);
}

void FormatChecker::illegal_descriptor(std::string_view kind, NameAndType member) const {
  reject("{} \"{}\" in class {} has illegal signature \"{}\"", kind, member.name, class_name_, member.descriptor);
}

void FormatChecker::count_text(std::size_t bytes) const {
  text_checked_ += bytes;
  if (text_checked_ > kMaxTextChecked) fail("More than {} MiB of names and descriptors in use", kMaxTextChecked >> 20);
}

void FormatChecker::class_reference(std::string_view name) const {
  if (trusted_) return;
  count_text(name.size());
  if (!is_class_name(name)) fail("Illegal class name \"{}\"", name);
}

void FormatChecker::method_type(std::string_view descriptor) const {
  if (trusted_) return;
  count_text(descriptor.size());
  if (!parameter_slots(descriptor)) illegal_descriptor("Method", {"", descriptor});
}

void FormatChecker::field(NameAndType field) const {
  if (trusted_) return;
  count_text(field.name.size() + field.descriptor.size());
  if (!is_field_name(field.name)) illegal_name("field", field.name);
  if (!is_field_descriptor(field.descriptor)) illegal_descriptor("Field", field);
}

unsigned FormatChecker::method(NameAndType method) const {
  if (trusted_) return 0;
  count_text(method.name.size() + method.descriptor.size());
  if (!is_method_name(method.name)) illegal_name("method", method.name);
  const std::optional<unsigned> slots = parameter_slots(method.descriptor);
  if (!slots || (method.name.starts_with('<') && !method.descriptor.ends_with('V')) ||
      (method.name == "<clinit>" && since(kJava7) && *slots != 0))
    illegal_descriptor("Method", method);
  return *slots;
}

void FormatChecker::version(bool enable_preview) const {
  const unsigned major = file_.major_version;
  const unsigned minor = file_.minor_version;
  const auto refuse = [&](std::string_view message) {
    const std::string version = fmt::format("(class file version {}.{})", major, minor);
    throw Error(Error::Kind::unsupported_class_version,
                fmt::format(fmt::runtime(message), class_name_, version, unsigned{kJava25}));
  };
  if (major < kJava1) refuse("{} {} was compiled with an invalid major version");
  if (major > kJava25)
    refuse(
        "{} has been compiled by a more recent version of the Java Runtime {}, this version of the Java Runtime only "
        "recognizes class file versions up to {}.0");
  if (major < kJava12 || minor == 0) return;
  if (minor != kPreviewMinorVersion) refuse("{} {} was compiled with an invalid non-zero minor version");
  if (major != kJava25)
    refuse(
        "{} {} was compiled with preview features that are unsupported. This version of the Java Runtime only "
        "recognizes preview features for class file version {}.65535");
  if (!enable_preview) refuse("Preview features are not enabled for {} {}. Try running with '--enable-preview'");
}

std::uint16_t FormatChecker::class_access(std::uint16_t access, std::string_view inner_name) const {
  if ((access & kModule) && since(kJava9))
    throw Error(Error::Kind::no_class_def_found,
                fmt::format("{} is not a class because access_flag ACC_MODULE is set", class_name_));
  access &= inner_name.empty() ? kClassFlags : kInnerClassFlags;
  // Early compilers left this flag out.
  if ((access & kInterface) && !since(kJava6)) access |= kAbstract;

  bool legal = !has_all(access, kAbstract | kFinal);
  if (access & kInterface)
    legal &= (access & kAbstract) && !(since(kJava5) && (access & (kSuper | kEnum)));
  else
    legal &= !(since(kJava5) && (access & kAnnotation));
  if (legal) return access;
  if (inner_name.empty()) reject("Illegal class modifiers in class {}: 0x{:X}", class_name_, access);
  reject("Illegal class modifiers in inner class {} of class {}: 0x{:X}", inner_name, class_name_, access);
}

std::uint16_t FormatChecker::field_access(std::uint16_t access) const {
  access &= kFieldFlags;
  bool legal = count_of(access, kVisibility) <= 1 && !has_all(access, kFinal | kVolatile);
  if (file_.access & kInterface)
    legal &=
        has_all(access, kPublic | kStatic | kFinal) && !(access & kTransient) && !(since(kJava5) && (access & kEnum));
  if (!legal) reject("Illegal field modifiers in class {}: 0x{:X}", class_name_, access);
  return access;
}

std::uint16_t FormatChecker::method_access(std::uint16_t access, std::string_view name) const {
  if (name == "<clinit>") {
    if (since(kJava7) && !(access & kStatic)) fail("Method <clinit> is not static");
    return kStatic;
  }
  const bool is_constructor = name == "<init>";
  if (is_constructor && (file_.access & kInterface)) fail("Interface cannot have a method named <init>");
  if (!is_legal_method_access(access, is_constructor))
    reject("Method {} in class {} has illegal modifiers: 0x{:X}", name, class_name_, access);
  return access & kMethodFlags;
}

bool FormatChecker::is_legal_method_access(std::uint16_t access, bool is_constructor) const {
  if (access & kAbstract) {
    unsigned needs_a_body = kPrivate | kStatic | kFinal | kNative;
    if (since(kJava5)) needs_a_body |= kSynchronized | (since(kJava17) ? 0 : kStrict);
    if (is_constructor || (access & needs_a_body)) return false;
  }
  if (file_.access & kInterface) {
    if (since(kJava8))
      return count_of(access, kPublic | kPrivate) == 1 && !(access & (kProtected | kFinal | kNative | kSynchronized));
    return has_all(access, kPublic | kAbstract) && !(since(kJava5) && (access & kProtected));
  }
  if (is_constructor && (access & (kStatic | kFinal | kSynchronized | kNative | (since(kJava5) ? kBridge : 0))))
    return false;
  return count_of(access, kVisibility) <= 1;
}

}  // namespace classfile
