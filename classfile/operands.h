#pragma once

#include "classfile/bytecode.h"

namespace classfile {

/// Rejects an instruction that names the wrong kind of pool entry, or has operands that no code may have (JVMS 4.9.1).
/// Both the verifier and the lowering start with this, since the lowering also sees code that was never verified.
void check_operands(const ClassFile& file, const Code& code, const Bytecode& instruction);

/// What `ldc` or `ldc2_w` of this entry pushes, or void_ if it is not loadable.
Type constant_type(const ConstantPool& pool, PoolIndex index);

/// The name and descriptor in the pool entry of a checked call.
NameAndType callee_of(const ConstantPool& pool, const Bytecode& call);

}  // namespace classfile
