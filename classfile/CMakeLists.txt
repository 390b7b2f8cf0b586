minivm_layer(classfile USES minivm_support)
