/// Where fields go, and the shapes that tell the collector so.
#pragma once

#include "vm/classes/class.h"

namespace vm {

/// Places the instance fields after those of the superclass, and fills in the class's own gc::Shape.
void lay_out_instances(Class& klass);

/// Places the static fields after the instance fields of `mirror_class`, java.lang.Class, and fills in mirror_shape.
void lay_out_mirror(Class& klass, const Class& mirror_class);

}  // namespace vm
