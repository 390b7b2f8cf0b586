/// Handlers that read and write fields and array elements.
#include "vm/interpreter/handlers.h"
#include "vm/objects/mirrors.h"
#include "vm/vm.h"

namespace vm {
namespace {

using classfile::Instruction;
using classfile::Op;
using classfile::Type;

/// A slot, for handlers that have just these barriers.
template <bool Colours, bool Cards, bool Call>
struct SlotWith : gc::Slot {
  static constexpr gc::Barriers kBarriers{.colours = Colours, .cards = Cards, .call = Call};
};

template <class T>
constexpr bool kIsSlot = std::is_base_of_v<gc::Slot, T>;

/// T is how the value is stored: an integer type of its size and sign, bool, or a SlotWith.
template <class T>
Word read(Thread* thread, T& place) {
  if constexpr (kIsSlot<T>) {
    return Word(gc::load_with<T::kBarriers>(*thread, place));
  } else {
    // Acquire, which is free on x86, is what a volatile read needs.
    return to_word(std::atomic_ref(place).load(std::memory_order_acquire));
  }
}

template <class T, bool Volatile = false>
void write(Thread* thread, T& place, Word value) {
  if constexpr (kIsSlot<T>) {
    gc::store_with<T::kBarriers>(*thread, place, gc::Address{value});
    if (Volatile) std::atomic_thread_fence(std::memory_order_seq_cst);
  } else {
    std::atomic_ref(place).store(from_word<T>(value), Volatile ? std::memory_order_seq_cst : std::memory_order_relaxed);
  }
}

template <bool Static>
Object* holder_of(Thread* thread, const Step* step, const Word* r) {
  return Static ? mirror_of(*thread, *step->linked<Field>()->holder) : object_in(r[step->a]);
}

template <class T, bool Static>
Word get(Thread* thread, Step* step, Word* r) {
  Object* holder = holder_of<Static>(thread, step, r);
  if (!Static && !holder) [[unlikely]]
    CONTINUE_IN(raise_null_pointer, step);
  r[step->dst] = read(thread, holder->at<T>(operand_of(step)));
  CONTINUE_AT(step + 1);
}

template <bool Static>
Word peek(Thread* thread, Step* step, Word* r) {
  Object* holder = holder_of<Static>(thread, step, r);
  if (!Static && !holder) [[unlikely]]
    CONTINUE_IN(raise_null_pointer, step);
  r[step->dst] = to_word(gc::peek(*thread, holder->at<gc::Slot>(operand_of(step))));
  CONTINUE_AT(step + 1);
}

template <class T, bool Static, bool Volatile>
Word put(Thread* thread, Step* step, Word* r) {
  Object* holder = holder_of<Static>(thread, step, r);
  if (!Static && !holder) [[unlikely]]
    CONTINUE_IN(raise_null_pointer, step);
  write<T, Volatile>(thread, holder->at<T>(operand_of(step)), r[step->b]);
  CONTINUE_AT(step + 1);
}

Array* array_of(const Step* step, const Word* r) { return from_word<Array*>(r[step->a]); }

template <class T>
T* element_of(const Step* step, const Word* r) {
  Array* array = array_of(step, r);
  const auto index = from_word<std::uint32_t>(r[step->b]);
  return array && index < static_cast<std::uint32_t>(array->length) ? &array->elements<T>()[index] : nullptr;
}

void fail_array_access(Thread& thread, Step& step, Word* r) {
  const Array* array = array_of(&step, r);
  if (!array) throw_null_pointer(thread);
  throw_object(thread, new_out_of_bounds(thread, from_word<std::int32_t>(r[step.b]), array->length));
}

void fail_store_check(Thread& thread, Step& step, Word* r) { throw_array_store(thread, object_in(r[step.c])->klass()); }

template <class T>
Word array_load(Thread* thread, Step* step, Word* r) {
  T* element = element_of<T>(step, r);
  if (!element) [[unlikely]]
    CONTINUE_IN(slowly<fail_array_access>, step);
  r[step->dst] = read(thread, *element);
  CONTINUE_AT(step + 1);
}

template <class T>
Word array_store(Thread* thread, Step* step, Word* r) {
  T* element = element_of<T>(step, r);
  if (!element) [[unlikely]]
    CONTINUE_IN(slowly<fail_array_access>, step);
  Word value = r[step->c];
  if constexpr (kIsSlot<T>) {
    if (const Object* object = object_in(value)) {
      note_class(step, object);
      if (!object->klass().is_subtype_of(*array_of(step, r)->klass().component)) [[unlikely]]
        CONTINUE_IN(slowly<fail_store_check>, step);
    } else {
      note_event(step, kSawNull);
    }
  } else if constexpr (sizeof(T) == 1) {
    if (array_of(step, r)->klass().component->primitive == Type::boolean) value &= 1;
  }
  write(thread, *element, value);
  CONTINUE_AT(step + 1);
}

Word array_length(Thread* thread, Step* step, Word* r) {
  if (!r[step->a]) [[unlikely]]
    CONTINUE_IN(raise_null_pointer, step);
  r[step->dst] = to_word(array_of(step, r)->length);
  CONTINUE_AT(step + 1);
}

template <class T>
StepHandler handler_for(Op op, const Step& step) {
  if (op == Op::array_load) return array_load<T>;
  if (op == Op::array_store) return array_store<T>;
  if (op == Op::get_field) return get<T, false>;
  if (op == Op::get_static) return get<T, true>;
  if (step.linked<Field>()->is(classfile::kVolatile))
    return op == Op::put_static ? put<T, true, true> : put<T, false, true>;
  return op == Op::put_static ? put<T, true, false> : put<T, false, false>;
}

/// Turns the heap's barriers into template arguments, one at a time.
template <bool... Known>
StepHandler slot_handler_for(Op op, const Step& step) {
  if constexpr (sizeof...(Known) == 3) {
    return handler_for<SlotWith<Known...>>(op, step);
  } else {
    const gc::Barriers barriers = heap().barriers();
    return std::array{barriers.colours, barriers.cards, barriers.call}[sizeof...(Known)]
               ? slot_handler_for<Known..., true>(op, step)
               : slot_handler_for<Known..., false>(op, step);
  }
}

}  // namespace

StepHandler field_handler(const Instruction& instruction, const Step& step) {
  const Op op = instruction.op;
  if (op == Op::array_length) return array_length;
  if (step.has_seen(kOnlyCompared)) return op == Op::get_static ? peek<true> : peek<false>;
  switch (instruction.type) {
    // Unsafe can leave any byte in a boolean, so only stores treat it as one.
    case Type::boolean:
      return op == Op::put_field || op == Op::put_static ? handler_for<bool>(op, step)
                                                         : handler_for<std::int8_t>(op, step);
    case Type::byte: return handler_for<std::int8_t>(op, step);
    case Type::char_: return handler_for<char16_t>(op, step);
    case Type::short_: return handler_for<std::int16_t>(op, step);
    case Type::int_:
    case Type::float_: return handler_for<std::int32_t>(op, step);
    case Type::long_:
    case Type::double_: return handler_for<std::int64_t>(op, step);
    default: return slot_handler_for<>(op, step);
  }
}

}  // namespace vm
