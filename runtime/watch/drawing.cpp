#include "runtime/watch/drawing.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/classes/loader.h"
#include "vm/execution/stack_walk.h"
#include "vm/gc_binding.h"
#include "vm/objects/library.h"
#include "vm/objects/strings.h"

namespace runtime {
namespace {

using classfile::Type;

constexpr std::uint32_t kLongestDrawnArray = 16;
constexpr std::size_t kLongestDrawnString = 40;

/// The VM also allocates while a method of the program is on top, as when it links a call.
bool is_allocation_by_program(vm::Activation call) {
  constexpr std::array<std::uint8_t, 3> kOpcodes{0xbb, 0xbd, 0xc5};  // new, anewarray, multianewarray
  return is_program_class(*call.method->holder) && !call.method->is(classfile::kNative) &&
         std::ranges::count(kOpcodes, call.method->info->code->bytes[call.bci]) != 0;
}

DrawnField drawn_field(const vm::Field& field) {
  return {std::string(field.name), field.offset, field.type, field.is_weak()};
}

/// Relaxed: the program may be writing it.
template <class T>
T primitive_in(gc::Address object, const DrawnField& field) {
  return gc::field_at<std::atomic<T>>(object, field.offset).load(std::memory_order_relaxed);
}

}  // namespace

bool is_program_class(const vm::Class& klass) {
  return !klass.loader->is_trusted() && !klass.module().name.starts_with("jdk.");
}

bool is_drawn(vm::Thread& thread, const vm::Class& klass, std::size_t size) {
  const bool is_short_array =
      klass.kind == gc::ShapeKind::reference_array && size <= klass.array_size(kLongestDrawnArray);
  if (klass.is_array() && !is_short_array) return false;
  if (is_program_class(klass.element())) return true;
  if (!is_short_array && !klass.is_reference() && klass.super) return false;
  bool is_by_program = false;
  vm::walk_stack(thread, [&](vm::Activation call) {
    is_by_program = is_allocation_by_program(call);
    return false;
  });
  return is_by_program;
}

std::string allocation_site(vm::Thread& thread) {
  std::string site;
  vm::walk_stack(thread, [&](vm::Activation call) {
    const vm::Class& holder = *call.method->holder;
    if (is_program_class(holder) && call.line() >= 0)
      site = fmt::format("{}:{}", holder.file->source_file, call.line());
    return site.empty();
  });
  return site;
}

std::vector<DrawnField> drawn_fields(const vm::Class& klass, std::size_t size) {
  std::vector<DrawnField> fields = klass.super ? drawn_fields(*klass.super, 0) : std::vector<DrawnField>();
  for (std::uint32_t offset = klass.fixed_size; klass.is_array() && offset < size; offset += sizeof(gc::Slot))
    fields.push_back({fmt::format("[{}]", fields.size()), offset, Type::reference});
  for (const vm::Field& field : klass.fields)
    if (!field.is_static() && (is_program_class(klass) || field.is_weak())) fields.push_back(drawn_field(field));
  return fields;
}

std::vector<DrawnField> drawn_statics(const vm::Class& klass) {
  std::vector<DrawnField> fields;
  for (const vm::Field& field : klass.fields)
    if (field.is_static() && field.type == Type::reference) fields.push_back(drawn_field(field));
  return fields;
}

std::string primitive_text(gc::Address object, const DrawnField& field) {
  switch (field.type) {
    case Type::boolean: return primitive_in<std::uint8_t>(object, field) != 0 ? "true" : "false";
    case Type::byte: return std::to_string(primitive_in<std::int8_t>(object, field));
    case Type::short_: return std::to_string(primitive_in<std::int16_t>(object, field));
    case Type::int_: return std::to_string(primitive_in<std::int32_t>(object, field));
    case Type::float_: return fmt::format("{}", primitive_in<float>(object, field));
    case Type::double_: return fmt::format("{}", primitive_in<double>(object, field));
    case Type::char_: {
      const auto unit = primitive_in<char16_t>(object, field);
      return unit < ' ' ? fmt::format("'\\u{:04x}'", int(unit)) : fmt::format("'{}'", vm::to_utf8({&unit, 1}));
    }
    default: return std::to_string(primitive_in<std::int64_t>(object, field));
  }
}

std::string folded_text(vm::Thread& thread, vm::Object* object) {
  const vm::Class& klass = object->klass();
  if (klass.is_array())
    return fmt::format("{}[{}]", vm::gc_binding().name_of(*klass.component), static_cast<vm::Array*>(object)->length);
  if (!vm::string_class.is_instance(object)) return klass.java_name();
  const std::size_t length = vm::string_length(thread, object);
  const std::u16string start = vm::to_utf16(thread, object, 0, std::min(length, kLongestDrawnString));
  return fmt::format("\"{}{}\"", vm::to_utf8(start), start.size() < length ? "…" : "");
}

}  // namespace runtime
