find_program(LLVM_CONFIG llvm-config-19 REQUIRED)
foreach(folder IN ITEMS includedir libdir)
  execute_process(COMMAND "${LLVM_CONFIG}" --${folder} OUTPUT_VARIABLE llvm_${folder} OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(LLVM_LIBRARY LLVM-19 HINTS "${llvm_libdir}" REQUIRED)

# Compiled code reads fields of the VM's classes, which are not standard-layout, at fixed offsets.
add_compile_options(-Wno-invalid-offsetof)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

minivm_layer(jit EXCLUDE "/jit/(backend/.*|compiler\\.cpp)$" USES fmt::fmt)

# It links no other layer: the executable that loads it has them all.
file(GLOB backend CONFIGURE_DEPENDS backend/*.cpp)
add_library(minivm-jit MODULE compiler.cpp ${backend})
minivm_unite_folders(minivm-jit)
target_link_libraries(minivm-jit PRIVATE minivm_jit "${LLVM_LIBRARY}")
target_include_directories(minivm-jit SYSTEM PRIVATE "${llvm_includedir}")
# The time goes inside LLVM, not in the code that calls it, and that code is slow to optimise.
target_compile_options(minivm-jit PRIVATE -O1)
# LLVM 19 includes <ciso646>, at which later versions of libstdc++ have a #warning.
target_compile_options(minivm-jit PRIVATE -Wno-cpp)
# LLVM was built without assertions, and must keep its own copies of its inline functions.
target_compile_definitions(minivm-jit PRIVATE NDEBUG)
set_target_properties(minivm-jit PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
install(TARGETS minivm-jit DESTINATION lib)
