// Java defines every result, so wherever LLVM leaves one undefined it is spelled out here.
#include <array>
#include <cmath>

#include "jit/backend/lowering.h"

namespace jit {

using Arithmetic = classfile::Op;
using llvm::CmpInst;
namespace intrinsic = llvm::Intrinsic;

llvm::Value* Lowering::arithmetic(const Node& node) {
  switch (node.arithmetic) {
    case Arithmetic::negate: return e_.CreateFNeg(input(node, 0));
    case Arithmetic::convert: return convert(input(node, 0), node.inputs[0]->type, node.access.type);
    case Arithmetic::compare: return compare(node);
    case Arithmetic::divide:
    case Arithmetic::remainder: return divide(node);
    default: break;
  }
  llvm::Value* a = input(node, 0);
  llvm::Value* b = input(node, 1);
  const bool is_real = a->getType()->isFloatingPointTy();
  const auto distance = [&] {
    return e_.CreateZExt(e_.CreateAnd(b, a->getType()->getScalarSizeInBits() - 1), a->getType());
  };
  switch (node.arithmetic) {
    case Arithmetic::add: return is_real ? e_.CreateFAdd(a, b) : e_.CreateAdd(a, b);
    case Arithmetic::subtract: return is_real ? e_.CreateFSub(a, b) : e_.CreateSub(a, b);
    case Arithmetic::multiply: return is_real ? e_.CreateFMul(a, b) : e_.CreateMul(a, b);
    case Arithmetic::shift_left: return e_.CreateShl(a, distance());
    case Arithmetic::shift_right: return e_.CreateAShr(a, distance());
    case Arithmetic::shift_right_unsigned: return e_.CreateLShr(a, distance());
    case Arithmetic::and_: return e_.CreateAnd(a, b);
    case Arithmetic::or_: return e_.CreateOr(a, b);
    default: return e_.CreateXor(a, b);
  }
}

llvm::Value* Lowering::divide(const Node& node) {
  llvm::Value* a = input(node, 0);
  llvm::Value* b = input(node, 1);
  const bool wants_quotient = node.arithmetic == Arithmetic::divide;
  if (a->getType()->isFloatingPointTy()) return e_.CreateFDiv(a, b);

  // The processor traps on MIN_VALUE / -1.
  llvm::Value* is_minus_one = e_.CreateICmpEQ(b, llvm::Constant::getAllOnesValue(b->getType()));
  llvm::Value* divisor = e_.CreateSelect(is_minus_one, llvm::ConstantInt::get(b->getType(), 1), b);
  return wants_quotient ? e_.CreateSelect(is_minus_one, e_.CreateNeg(a), e_.CreateSDiv(a, divisor))
                        : e_.CreateSRem(a, divisor);
}

llvm::Value* Lowering::widen(llvm::Value* value, Type from) {
  if (from == classfile::widened(from)) return value;
  return e_.CreateIntCast(value, e_.getInt32Ty(), from == Type::byte || from == Type::short_);
}

/// Not LLVM's intrinsic, which always pays for the rare cases, and keeps a loop from being vectorised.
llvm::Value* Lowering::saturate(llvm::Value* real, llvm::Type* whole) {
  const unsigned bits = whole->getIntegerBitWidth();
  llvm::Value* limit = llvm::ConstantFP::get(real->getType(), std::ldexp(1, static_cast<int>(bits) - 1));
  llvm::Value* truncated = e_.CreateFPToSI(real, whole);
  llvm::BasicBlock* fitting = e_.GetInsertBlock();
  llvm::BasicBlock* beyond = e_.new_block();
  llvm::BasicBlock* done = e_.new_block();
  e_.branch(e_.CreateFCmpOLT(e_.CreateUnaryIntrinsic(intrinsic::fabs, real), limit), done, beyond, 0.999);

  e_.SetInsertPoint(beyond);
  llvm::Value* extreme = e_.CreateSelect(e_.CreateFCmpOGE(real, limit), e_.getInt(llvm::APInt::getSignedMaxValue(bits)),
                                         e_.getInt(llvm::APInt::getSignedMinValue(bits)));
  llvm::Value* saturated = e_.CreateSelect(e_.CreateFCmpUNO(real, real), e_.getIntN(bits, 0), extreme);
  e_.CreateBr(done);

  e_.SetInsertPoint(done);
  llvm::PHINode* result = e_.CreatePHI(whole, 2);
  result->addIncoming(truncated, fitting);
  result->addIncoming(saturated, beyond);
  return result;
}

llvm::Value* Lowering::convert(llvm::Value* value, Type from, Type to) {
  llvm::Type* type = type_of(to);
  if (value->getType()->isFloatingPointTy()) {
    return type->isFloatingPointTy() ? e_.CreateFPCast(value, type) : saturate(value, type);
  }
  if (type->isFloatingPointTy()) return e_.CreateSIToFP(value, type);
  return widen(e_.CreateIntCast(value, type, from != Type::boolean), to);
}

llvm::Value* Lowering::compare(const Node& node) {
  llvm::Value* a = input(node, 0);
  llvm::Value* b = input(node, 1);
  const bool is_real = a->getType()->isFloatingPointTy();
  const CmpInst::Predicate above = !is_real ? CmpInst::ICMP_SGT : node.bits > 0 ? CmpInst::FCMP_UGT : CmpInst::FCMP_OGT;
  const CmpInst::Predicate below = !is_real ? CmpInst::ICMP_SLT : node.bits < 0 ? CmpInst::FCMP_ULT : CmpInst::FCMP_OLT;
  return e_.CreateSub(widen(e_.CreateCmp(above, a, b), Type::boolean), widen(e_.CreateCmp(below, a, b), Type::boolean));
}

llvm::Value* Lowering::test(const Node& node) {
  // By Relation.
  static constexpr std::array kIntegral{CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SLT, CmpInst::ICMP_SGE,
                                        CmpInst::ICMP_SGT, CmpInst::ICMP_SLE, CmpInst::ICMP_ULT, CmpInst::ICMP_UGE};
  static constexpr std::array kOrdered{CmpInst::FCMP_OEQ, CmpInst::FCMP_ONE, CmpInst::FCMP_OLT,
                                       CmpInst::FCMP_OGE, CmpInst::FCMP_OGT, CmpInst::FCMP_OLE};
  llvm::Value* a = input(node, 0);
  llvm::Value* b = input(node, 1);
  const auto relation = static_cast<std::size_t>(node.relation);
  if (!a->getType()->isFloatingPointTy()) return e_.CreateICmp(kIntegral[relation], a, b);
  return e_.CreateFCmp(node.bits ? CmpInst::getUnorderedPredicate(kOrdered[relation]) : kOrdered[relation], a, b);
}

llvm::Value* Lowering::builtin(const Node& node) {
  llvm::Type* type = type_of(node.type);
  const bool is_real = type->isFloatingPointTy();
  llvm::SmallVector<llvm::Value*> operands = inputs(node);
  const auto apply = [&](intrinsic::ID id) {
    llvm::Value* result = e_.CreateIntrinsic(id, {operands[0]->getType()}, operands);
    return is_real ? result : e_.CreateTrunc(result, type);
  };
  /// For intrinsics whose last operand says whether an edge case is poison.
  const auto apply_totally = [&](intrinsic::ID id) {
    operands.push_back(e_.getFalse());
    return apply(id);
  };
  const auto high_product = [&](bool is_signed) {
    for (llvm::Value*& operand : operands) operand = e_.CreateIntCast(operand, e_.getInt128Ty(), is_signed);
    return e_.CreateTrunc(e_.CreateLShr(e_.CreateMul(operands[0], operands[1]), 64), type);
  };

  switch (node.builtin) {
    case Builtin::sqrt: return apply(intrinsic::sqrt);
    case Builtin::abs: return is_real ? apply(intrinsic::fabs) : apply_totally(intrinsic::abs);
    case Builtin::floor: return apply(intrinsic::floor);
    case Builtin::ceil: return apply(intrinsic::ceil);
    case Builtin::rint: return apply(intrinsic::rint);
    case Builtin::fma: return apply(intrinsic::fma);
    case Builtin::min: return apply(is_real ? intrinsic::minimum : intrinsic::smin);
    case Builtin::max: return apply(is_real ? intrinsic::maximum : intrinsic::smax);
    case Builtin::multiply_high: return high_product(true);
    case Builtin::unsigned_multiply_high: return high_product(false);
    case Builtin::leading_zeros: return apply_totally(intrinsic::ctlz);
    case Builtin::trailing_zeros: return apply_totally(intrinsic::cttz);
    case Builtin::bit_count: return apply(intrinsic::ctpop);
    case Builtin::reverse_bytes: return apply(intrinsic::bswap);
    case Builtin::raw_bits: return e_.CreateBitCast(operands[0], type);
    case Builtin::frame_address: break;
  }
  return e_.CreatePtrToInt(e_.CreateIntrinsic(intrinsic::frameaddress, {e_.getPtrTy()}, {e_.getInt32(0)}), type);
}

}  // namespace jit
