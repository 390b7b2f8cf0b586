minivm_layer(vm USES minivm_classfile minivm_gc ${CMAKE_DL_LIBS})
# Most of the interpreter's handlers call nothing, and would spend half their instructions on a frame.
target_compile_options(minivm_vm_objects PRIVATE -momit-leaf-frame-pointer)
