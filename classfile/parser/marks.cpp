#include "classfile/parser/marks.h"

#include "classfile/byte_reader.h"

namespace classfile {
namespace {

/// Far beyond what source code has, and shallow enough for any thread's stack.
constexpr int kMaxNesting = 256;

struct NestedTooDeeply {};

constexpr struct {
  std::string_view descriptor;
  Mark mark;
} kKnownAnnotations[] = {
    {"Lminivm/weak;", kWeak},
    {"Ljava/lang/ref/weak;", kWeak},
    {"Ljdk/internal/vm/annotation/Stable;", kStable},
    {"Ljdk/internal/vm/annotation/Hidden;", kHidden},
    {"Ljdk/internal/reflect/CallerSensitive;", kCallerSensitive},
    {"Ljdk/internal/vm/annotation/ForceInline;", kForceInline},
    {"Ljdk/internal/vm/annotation/DontInline;", kDontInline},
    {"Ljava/lang/invoke/LambdaForm$Compiled;", kCompiledLambdaForm},
    {"Ljdk/internal/vm/annotation/ChangesCurrentThread;", kChangesCurrentThread},
    {"Ljdk/internal/vm/annotation/ReservedStackAccess;", kReservedStackAccess},
    {"Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", kScoped},
};

void skip_value(ByteReader& in, int depth);

void skip_elements(ByteReader& in, int depth) {
  for (unsigned count = in.u2(); count > 0; --count) {
    in.u2();  // the element's name
    skip_value(in, depth);
  }
}

void skip_value(ByteReader& in, int depth) {
  if (depth > kMaxNesting) throw NestedTooDeeply();
  switch (in.u1()) {
    case '@':
      in.u2();  // the annotation's type
      skip_elements(in, depth + 1);
      break;
    case '[':
      for (unsigned count = in.u2(); count > 0; --count) skip_value(in, depth + 1);
      break;
    case 'e': in.u4(); break;  // an enum's type and name
    default: in.u2();          // a constant or a class
  }
}

/// Shows `visit` each annotation's type, and a reader at its elements.
void visit_annotations(ByteView annotations, const ConstantPool& pool, auto visit) {
  if (annotations.empty()) return;
  try {
    ByteReader in(annotations);
    for (unsigned count = in.u2(); count > 0; --count) {
      const PoolIndex type = in.u2();
      if (pool.tag(type) != Tag::utf8) break;
      visit(pool.utf8(type), in);
      skip_elements(in, 0);
    }
  } catch (const Error&) {
    // Reflection reports it, if anyone asks.
  }
}

}  // namespace

std::uint16_t find_marks(ByteView annotations, const ConstantPool& pool, const FormatChecker& check) {
  std::uint16_t marks = 0;
  try {
    visit_annotations(annotations, pool, [&](std::string_view descriptor, ByteReader /*elements*/) {
      for (const auto& known : kKnownAnnotations)
        if (known.descriptor == descriptor) marks |= known.mark;
    });
  } catch (NestedTooDeeply) {
    check.fail("Annotations nested more than {} deep", kMaxNesting);
  }
  return marks;
}

std::optional<std::string_view> find_contention_group(ByteView annotations, const ConstantPool& pool) {
  std::optional<std::string_view> group;
  try {
    visit_annotations(annotations, pool, [&](std::string_view descriptor, ByteReader elements) {
      if (descriptor != "Ljdk/internal/vm/annotation/Contended;") return;
      group = "";
      if (elements.u2() == 0) return;
      elements.u2();  // the name of its only element
      if (elements.u1() != 's') return;
      if (const PoolIndex name = elements.u2(); pool.tag(name) == Tag::utf8) group = pool.utf8(name);
    });
  } catch (NestedTooDeeply) {
    // Padding only changes speed.
  }
  return group;
}

}  // namespace classfile
