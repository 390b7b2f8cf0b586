option(Boost_USE_STATIC_LIBS "Link Boost.Context statically, which conda-forge's cannot be" ON)
find_package(Boost CONFIG REQUIRED COMPONENTS context GLOBAL)

minivm_layer(vm USES minivm_classfile minivm_gc Boost::context ${CMAKE_DL_LIBS})
# Most of the interpreter's handlers call nothing, and would spend half their instructions on a frame.
target_compile_options(minivm_vm_objects PRIVATE -momit-leaf-frame-pointer)
set_source_files_properties(compilation/hotness.cpp PROPERTIES COMPILE_DEFINITIONS MINIVM_JIT=$<BOOL:${MINIVM_JIT}>)
