#include "classfile/bytecode.h"

#include <string>

#include "classfile/error.h"

namespace classfile {
namespace {

using enum Opcode;

/// Reads the bytes of one instruction.
class Cursor {
public:
  Cursor(ByteView code, std::uint32_t bci) : code_(code), start_(bci), position_(bci) {}

  std::uint32_t position() const { return position_; }

  void skip(std::uint64_t bytes) {
    if (position_ + bytes > code_.size()) reject_code("Instruction runs past the end of the code");
    position_ += bytes;
  }
  /// A switch's operands start at a multiple of four.
  void align() { skip(-position_ & 3); }

  template <class Number>
  Number read() {
    skip(sizeof(Number));
    std::uint32_t bits = 0;
    for (std::uint32_t i = position_ - sizeof(Number); i < position_; ++i) bits = bits << 8 | code_[i];
    return Number(bits);
  }
  /// A sum that overflows comes out negative, and so stays outside the code.
  template <class Offset>
  std::int32_t read_target() {
    return std::int32_t(start_ + read<Offset>());
  }

private:
  ByteView code_;
  std::uint32_t start_;
  std::uint32_t position_;
};

bool names_local(const Bytecode& code) { return code.in(iload, aload) || code.is_store() || code.opcode == ret; }

void decode_wide(Bytecode& code, Cursor& in) {
  code.opcode = Opcode(in.read<std::uint8_t>());
  if (!names_local(code) && code.opcode != iinc) reject_code("Bad wide instruction");
  code.operand = in.read<std::uint16_t>();
  if (code.opcode == iinc) code.extra = in.read<std::int16_t>();
}

void decode_switch(Bytecode& code, Cursor& in) {
  in.align();
  code.operand = in.read_target<std::int32_t>();
  const std::int64_t first = in.read<std::int32_t>();
  if (code.opcode == lookupswitch) {
    if (first < 0) reject_code("Negative number of cases in lookupswitch");
    return in.skip(first * 8);
  }
  const std::int64_t last = in.read<std::int32_t>();
  if (last < first) reject_code("low must be less than or equal to high in tableswitch");
  in.skip((last - first + 1) * 4);
}

/// Such as aload_2: four for each type.
void decode_short_form(Bytecode& code, Opcode first_short, Opcode first_general) {
  const unsigned offset = code.offset_from(first_short);
  code.opcode = Opcode(unsigned(first_general) + offset / 4);
  code.operand = std::int32_t(offset % 4);
}

void decode_operands(Bytecode& code, Cursor& in) {
  const auto become = [&](Opcode opcode, std::int32_t operand) {
    code.opcode = opcode;
    code.operand = operand;
  };
  if (code.in(iload_0, aload_3)) return decode_short_form(code, iload_0, iload);
  if (code.in(istore_0, astore_3)) return decode_short_form(code, istore_0, istore);
  if (code.in(iconst_m1, iconst_5)) return become(sipush, int(code.opcode) - int(iconst_0));
  if (code.in(getstatic, invokestatic)) return become(code.opcode, in.read<std::uint16_t>());
  if (names_local(code)) return become(code.opcode, in.read<std::uint8_t>());
  if (code.is_switch()) return decode_switch(code, in);
  if (code.jumps()) return become(code.opcode, in.read_target<std::int16_t>());
  switch (code.opcode) {
    case bipush: return become(sipush, in.read<std::int8_t>());
    case sipush: return become(sipush, in.read<std::int16_t>());
    case ldc_w: return become(ldc, in.read<std::uint16_t>());
    case goto_w: return become(goto_, in.read_target<std::int32_t>());
    case jsr_w: return become(jsr, in.read_target<std::int32_t>());
    case wide: return decode_wide(code, in);
    case ldc:
    case newarray: code.operand = in.read<std::uint8_t>(); return;
    case ldc2_w:
    case new_:
    case anewarray:
    case checkcast:
    case instanceof: code.operand = in.read<std::uint16_t>(); return;
    case iinc:
      code.operand = in.read<std::uint8_t>();
      code.extra = in.read<std::int8_t>();
      return;
    case multianewarray:
      code.operand = in.read<std::uint16_t>();
      code.extra = in.read<std::uint8_t>();
      return;
    case invokeinterface:
    case invokedynamic:
      code.operand = in.read<std::uint16_t>();
      code.extra = in.read<std::uint16_t>();
      return;
    default:
      if (code.opcode > jsr_w) reject_code("Bad instruction");
  }
}

}  // namespace

void reject_code(std::string_view reason) { throw Error(Error::Kind::verify, std::string(reason)); }

Bytecode Bytecode::decode(ByteView code, std::uint32_t bci) {
  Cursor in(code, bci);
  Bytecode decoded{.opcode = Opcode(in.read<std::uint8_t>()), .bci = bci};
  decode_operands(decoded, in);
  decoded.next = in.position();
  return decoded;
}

void Bytecode::for_each_case(ByteView code, support::FunctionRef<void(std::int32_t, std::int32_t)> visit) const {
  Cursor in(code, bci);
  in.skip(1);
  in.align();
  in.skip(4);  // the default
  std::int64_t key = in.read<std::int32_t>();
  if (opcode == tableswitch) in.skip(4);  // the last key
  for (; in.position() < next; ++key) {
    if (opcode == lookupswitch) key = in.read<std::int32_t>();
    visit(std::int32_t(key), in.read_target<std::int32_t>());
  }
}

}  // namespace classfile
