#include "vm/classes/layout.h"

#include <algorithm>

#include "classfile/parser/marks.h"
#include "support/flag.h"
#include "vm/classes/loader.h"

namespace vm {
namespace {

using gc::ShapeKind;

support::Flag<bool> pads_contended{"EnableContended", true,
                                   "Keep @Contended fields and classes on cache lines of their own"};
support::Flag<bool> restricts_contended{"RestrictContended", true, "Honour @Contended only in the JDK's own classes"};
support::Flag<std::int64_t> padding_width{"ContendedPaddingWidth", 128, 0, 8192,
                                          "Bytes of padding around what is @Contended"};

std::uint32_t size_of(const Field* field) { return 1U << classfile::size_shift(field->type); }

/// Gives each field an aligned offset, the largest that fits first, so that small ones fill what the superclass left.
/// Returns where they end.
std::uint32_t place(std::vector<Field*> fields, std::uint32_t offset) {
  std::ranges::sort(fields,
                    [](Field* a, Field* b) { return size_of(a) != size_of(b) ? size_of(a) > size_of(b) : a < b; });
  for (auto rest = fields.begin(); rest != fields.end();) {
    const auto fitting = std::find_if(rest, fields.end(), [&](Field* field) { return offset % size_of(field) == 0; });
    if (fitting == fields.end()) {
      ++offset;
      continue;
    }
    std::rotate(rest, fitting, fitting + 1);
    (*rest)->offset = offset;
    offset += size_of(*rest++);
  }
  return offset;
}

/// The same for instance fields, with padding around a @Contended class and around each group of such fields.
std::uint32_t place_padded(const Class& klass, const std::vector<Field*>& fields, std::uint32_t offset) {
  if (!*pads_contended || !klass.file || (*restricts_contended && !klass.loader->is_trusted()))
    return place(fields, offset);
  const auto group_of = [&](const classfile::Annotated* annotated) {
    return annotated ? classfile::find_contention_group(annotated->annotations, klass.file->pool) : std::nullopt;
  };
  std::vector<Field*> plain;
  std::vector<std::pair<std::string_view, std::vector<Field*>>> groups;
  for (Field* field : fields) {
    const std::optional<std::string_view> name = group_of(field->info);
    if (!name) {
      plain.push_back(field);
      continue;
    }
    const auto named =
        std::ranges::find_if(groups, [&](const auto& group) { return !name->empty() && group.first == name; });
    (named != groups.end() ? *named : groups.emplace_back(*name, 0)).second.push_back(field);
  }

  const auto padding = static_cast<std::uint32_t>(*padding_width);
  const bool is_contended = group_of(&*klass.file).has_value();
  offset = place(std::move(plain), offset + (is_contended ? padding : 0));
  for (const auto& [name, members] : groups) offset = place(members, offset + padding);
  return offset + (is_contended || !groups.empty() ? padding : 0);
}

bool is_referent(const Field& field) {
  return field.name == "referent" && field.holder->name == "java/lang/ref/Reference" && field.holder->loader->is_boot();
}

/// Extends the layout of `base` by a class's static or instance fields. Returns where they end.
std::uint32_t extend(gc::Shape& shape, const Class* base, Class& klass, bool statics,
                     std::vector<std::uint32_t>& strong, std::vector<std::uint32_t>& weak) {
  std::vector<Field*> fields;
  for (Field& field : klass.fields)
    if (field.is_static() == statics) fields.push_back(&field);
  const std::uint32_t start = base ? base->fields_end : gc::kHeaderSize;
  const std::uint32_t end = statics ? place(fields, start) : place_padded(klass, fields, start);

  if (base) {
    strong = base->storage.strong_slots;
    weak = base->storage.weak_slots;
  }
  for (Field* field : fields) {
    if (is_referent(*field)) {
      field->marks |= classfile::kWeak;
      shape.special_offset = field->offset;
    } else if (field->type == classfile::Type::reference) {
      (field->is_weak() ? weak : strong).push_back(field->offset);
    }
  }
  shape.strong_slots = strong;
  shape.weak_slots = weak;
  shape.fixed_size = (end + gc::kObjectAlignment - 1) & ~(gc::kObjectAlignment - 1);
  return end;
}

ShapeKind kind_of(const Class& klass) {
  if (klass.loader->is_boot()) {
    if (klass.name == "java/lang/Class") return ShapeKind::self_describing;
    if (klass.name == "java/lang/ref/SoftReference") return ShapeKind::soft_reference;
    if (klass.name == "java/lang/ref/WeakReference") return ShapeKind::weak_reference;
    if (klass.name == "java/lang/ref/FinalReference") return ShapeKind::final_reference;
    if (klass.name == "java/lang/ref/PhantomReference") return ShapeKind::phantom_reference;
  }
  return klass.super ? klass.super->kind : ShapeKind::plain;
}

}  // namespace

void lay_out_instances(Class& klass) {
  klass.kind = kind_of(klass);
  if (klass.super) klass.special_offset = klass.super->special_offset;
  klass.fields_end = extend(klass, klass.super, klass, false, klass.storage.strong_slots, klass.storage.weak_slots);
  if (klass.kind == ShapeKind::self_describing) klass.special_offset = klass.declared_field("vmshape")->offset;
}

void lay_out_mirror(Class& klass, const Class& mirror_class) {
  extend(klass.mirror_shape, &mirror_class, klass, true, klass.storage.strong_statics, klass.storage.weak_statics);
}

}  // namespace vm
