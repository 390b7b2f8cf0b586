find_package(Catch2 2 REQUIRED)

add_library(catch_main OBJECT catch_main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
target_compile_options(catch_main PRIVATE -O0)

add_custom_target(unit_tests)

# minivm_unit_tests(FOLDER LAYER) builds tests/FOLDER/*.cpp against the layer, as the test FOLDER_test.
function(minivm_unit_tests folder layer)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  minivm_unite_folders(${folder}_test)
  target_link_libraries(${folder}_test PRIVATE catch_main ${layer})
  # Optimising Catch's macros takes longer than running them.
  target_compile_options(${folder}_test PRIVATE -O0)
  set_target_properties(${folder}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${folder}_test COMMAND ${folder}_test)
  set_tests_properties(${folder}_test PROPERTIES LABELS unit TIMEOUT 1200)
  add_dependencies(unit_tests ${folder}_test)
endfunction()

minivm_unit_tests(support minivm_support)
minivm_unit_tests(classfile minivm_classfile)
minivm_unit_tests(director minivm_director)
target_compile_definitions(director_test PRIVATE MINIVM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
minivm_unit_tests(vm minivm_vm)
if(TARGET minivm_jit)
  minivm_unit_tests(jit "minivm_jit;minivm_vm")
  add_test(NAME jit/differential COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/jit/differential/run" "${MINIVM_JDK}"
           $<TARGET_FILE:minivm> 1 25)
endif()
minivm_unit_tests(gc minivm_gc)
set_source_files_properties(gc/mock_vm.cpp gc/objects.cpp gc/random_mutator.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_test(NAME layers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_layers")

add_test(NAME vm/includes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/vm/check_includes")

include(../cmake/JavaTests.cmake)
file(GLOB java_folders CONFIGURE_DEPENDS java/*)
foreach(folder IN LISTS java_folders)
  minivm_java_tests("${folder}")
endforeach()

if(TARGET minivm_jar)
  minivm_java_tests("${PROJECT_SOURCE_DIR}/examples")
endif()
if(TARGET minivm)
  add_test(NAME flags_doc COMMAND "${PROJECT_SOURCE_DIR}/scripts/flags-doc" --check $<TARGET_FILE:minivm>)
  add_test(NAME director/live COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/director/live" $<TARGET_FILE:minivm>
           "${CMAKE_CURRENT_BINARY_DIR}/java" "${PROJECT_SOURCE_DIR}")
  set_tests_properties(director/live PROPERTIES TIMEOUT 900)
  add_test(NAME demo COMMAND "${PROJECT_SOURCE_DIR}/scripts/demo" 1 $<TARGET_FILE:minivm>)
  set_tests_properties(demo PROPERTIES ENVIRONMENT "MINIVM_JDK=${MINIVM_JDK}")
endif()
add_subdirectory(classfile)
add_subdirectory(fuzz)
add_subdirectory(apps)
add_subdirectory(install)
add_subdirectory(runtime)
add_subdirectory(weak)
add_subdirectory(lab)
