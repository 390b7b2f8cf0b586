#include "vm/objects/values.h"

namespace vm {

using classfile::Type;

Word read_primitive(Object* holder, std::size_t offset, Type type) {
  switch (type) {
    case Type::boolean:
    case Type::byte: return to_word(holder->at<std::int8_t>(offset));
    case Type::char_: return holder->at<char16_t>(offset);
    case Type::short_: return to_word(holder->at<std::int16_t>(offset));
    case Type::int_:
    case Type::float_: return to_word(holder->at<std::int32_t>(offset));
    default: return holder->at<Word>(offset);
  }
}

Word read_value(Thread& thread, Object* holder, std::size_t offset, Type type) {
  return type == Type::reference ? to_word(load(thread, holder->at<gc::Slot>(offset)))
                                 : read_primitive(holder, offset, type);
}

void write_value(Thread& thread, Object* holder, std::size_t offset, Type type, Word value) {
  switch (type) {
    case Type::reference: store(thread, holder->at<gc::Slot>(offset), from_word<Object*>(value)); break;
    case Type::boolean: holder->at<bool>(offset) = from_word<bool>(value); break;
    case Type::byte: holder->at<std::int8_t>(offset) = from_word<std::int8_t>(value); break;
    case Type::char_:
    case Type::short_: holder->at<std::int16_t>(offset) = from_word<std::int16_t>(value); break;
    case Type::int_:
    case Type::float_: holder->at<std::int32_t>(offset) = from_word<std::int32_t>(value); break;
    default: holder->at<Word>(offset) = value;
  }
}

}  // namespace vm
