#include "classfile/verifier/stack_map.h"

#include <algorithm>

#include "classfile/code_attributes.h"

namespace classfile::verifier {
namespace {

/// The first number of each kind of frame.
enum FrameTag : std::uint8_t {
  kSameWithItem = 64,
  kReservedTags = 128,
  kSameWithItemExtended = 247,
  kSameExtended = 251,  ///< those just below chop locals, and those just above append some
  kFullFrame = 255,
};

bool has_uninitialized_this(Types types) {
  return std::ranges::count(types, ValueType(ValueType::uninitialized_this)) > 0;
}

}  // namespace

StackMap::StackMap(Body& body, Types parameters) : body_(body) {
  for_each_attribute(body.code(), body.file.pool, "StackMapTable", [&](ByteReader& in) {
    try {
      read(in, parameters);
    } catch (const Truncated&) {
      throw MalformedStackMap("access beyond the end of attribute");
    }
  });
}

void StackMap::read(ByteReader& in, Types parameters) {
  types_.reserve(parameters.size() + 2 * in.rest().size());
  types_.assign(parameters.begin(), parameters.end());
  Entry entry;
  set_locals(entry, {0, std::uint32_t(parameters.size())});
  const unsigned count = in.u2();
  entries_.reserve(std::min<std::size_t>(count, in.rest().size()));
  while (entries_.size() < count) {
    const std::uint32_t delta = read_entry(in, entry);
    entry.bci += delta + !entries_.empty();
    if (!body_.instruction_at(entry.bci)) reject_code("StackMapTable error: bad offset");
    entries_.push_back(entry);
  }
  if (!in.at_end()) throw MalformedStackMap("wrong attribute size");
  check_makers();
}

void StackMap::check_makers() const {
  for (const ValueType type : types_) {
    if (type.kind() != ValueType::uninitialized) continue;
    const Bytecode* maker = body_.instruction_at(type.detail());
    if (!maker || maker->opcode != Opcode::new_)
      reject_table("StackMapTable format error: bad offset for Uninitialized");
  }
}

FrameView StackMap::frame(std::size_t number) const {
  const Entry& entry = entries_[number];
  const Types stack = types_in(entry.stack);
  return {types_in(entry.locals), stack, entry.must_construct || has_uninitialized_this(stack)};
}

std::optional<FrameView> StackMap::find(std::uint32_t bci) const {
  const auto found = std::ranges::lower_bound(entries_, bci, {}, &Entry::bci);
  if (found == entries_.end() || found->bci != bci) return std::nullopt;
  return frame(found - entries_.begin());
}

std::uint32_t StackMap::read_entry(ByteReader& in, Entry& entry) {
  const Code& code = body_.code();
  const unsigned tag = in.u1();
  if (tag >= kReservedTags && tag < kSameWithItemExtended) throw MalformedStackMap("reserved frame type");
  const std::uint32_t delta = tag < kReservedTags ? tag % kSameWithItem : in.u2();
  entry.stack = {};
  if (tag == kFullFrame) {
    set_locals(entry, read_types(in, in.u2(), {}, code.max_locals));
    entry.stack = read_types(in, in.u2(), {}, code.max_stack);
  } else if (tag > kSameExtended) {
    set_locals(entry, read_types(in, tag - kSameExtended, entry.locals, code.max_locals));
  } else if (tag > kSameWithItemExtended && tag < kSameExtended) {
    set_locals(entry, chopped(entry.locals, kSameExtended - tag));
  } else if (tag >= kSameWithItem && tag != kSameExtended) {
    entry.stack = read_types(in, 1, {}, code.max_stack);
  }
  return delta;
}

void StackMap::set_locals(Entry& entry, Run locals) {
  body_.budget.spend(locals.size);
  entry.locals = locals;
  entry.must_construct = has_uninitialized_this(types_in(locals));
}

StackMap::Run StackMap::chopped(Run locals, unsigned count) const {
  for (; count > 0; --count) {
    if (locals.size == 0) throw MalformedStackMap("bad chop");
    locals.size -= types_in(locals).back() == ValueType::upper_half ? 2 : 1;
  }
  return locals;
}

StackMap::Run StackMap::read_types(ByteReader& in, unsigned count, Run prefix, std::size_t max_slots) {
  Run run{std::uint32_t(types_.size())};
  if (prefix.size > 0 && prefix.start + prefix.size == run.start) {
    run.start = prefix.start;
  } else {
    body_.budget.keep(prefix.size);
    types_.resize(run.start + prefix.size);
    std::copy_n(types_.begin() + prefix.start, prefix.size, types_.begin() + run.start);
  }
  body_.budget.keep(count);
  for (; count > 0; --count) append(types_, read_type(in));
  run.size = types_.size() - run.start;
  if (run.size > max_slots) reject_table("StackMapTable format error: bad type array size");
  return run;
}

ValueType StackMap::read_type(ByteReader& in) {
  using enum ValueType::Kind;
  static constexpr ValueType::Kind kKinds[] = {top,    int_,         float_, double_, long_, null, uninitialized_this,
                                               object, uninitialized};
  const unsigned tag = in.u1();
  if (tag >= std::size(kKinds)) throw MalformedStackMap("bad verification type");
  if (kKinds[tag] == object) {
    const PoolIndex index = in.u2();
    if (body_.file.pool.tag(index) != Tag::class_) throw MalformedStackMap("bad class index");
    return body_.types.of_class(index);
  }
  if (kKinds[tag] != uninitialized) return kKinds[tag];
  return {uninitialized, in.u2()};
}

}  // namespace classfile::verifier
