minivm_layer(vm USES minivm_classfile minivm_gc ${CMAKE_DL_LIBS})
# Most of the interpreter's handlers call nothing, and would spend half their instructions on a frame.
target_compile_options(minivm_vm_objects PRIVATE -momit-leaf-frame-pointer)
set_source_files_properties(compilation/hotness.cpp PROPERTIES COMPILE_DEFINITIONS MINIVM_JIT=$<BOOL:${MINIVM_JIT}>)
