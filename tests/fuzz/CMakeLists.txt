# With MINIVM_FUZZ each target is a libFuzzer program, for scripts/fuzz. Otherwise it is a test, which replays the
# target's folder of inputs: its seeds, and what fuzzing has found.
add_library(fuzz_main OBJECT main.cpp)
target_include_directories(fuzz_main PRIVATE "${PROJECT_SOURCE_DIR}")
if(MINIVM_FUZZ)
  target_compile_definitions(fuzz_main PRIVATE MINIVM_FUZZ)
  target_link_options(fuzz_main INTERFACE -fsanitize=fuzzer)
endif()

function(minivm_fuzz_target name layer)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_main ${layer})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT MINIVM_FUZZ)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} "${CMAKE_CURRENT_SOURCE_DIR}/inputs/${name}")
    set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 120)
  endif()
endfunction()

minivm_fuzz_target(class_file minivm_classfile)
minivm_fuzz_target(options minivm_director)
minivm_fuzz_target(log_selectors minivm_support)
minivm_fuzz_target(trace minivm_director)
minivm_fuzz_target(gc_log minivm_lab)
