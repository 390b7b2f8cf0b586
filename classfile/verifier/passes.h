/// The two ways to verify a method. Each starts from the frame that `effects` holds, that of the method's entry.
#pragma once

#include "classfile/verifier/body.h"
#include "classfile/verifier/effects.h"

namespace classfile::verifier {

void check_types(Body& body, Effects& effects);
void infer_types(Body& body, Effects& effects);

}  // namespace classfile::verifier
