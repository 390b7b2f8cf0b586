minivm_layer(vm USES minivm_classfile minivm_gc ${CMAKE_DL_LIBS})
