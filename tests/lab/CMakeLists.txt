# minivm-lab is tested as its users run it. `slurm` needs root, and is not among these.
foreach(test logs log_figures replay simulate sweep sweep_inputs window evaluate full_disk bad_input stored page grade tutorial reproduce figure artifact collectors grade_collectors)
  add_test(NAME lab/${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${test}" "${CMAKE_BINARY_DIR}")
  set_tests_properties(lab/${test} PROPERTIES TIMEOUT 600 ENVIRONMENT "MINIVM_JDK=${MINIVM_JDK}")
endforeach()

# Not among `unit_tests`, since the sanitizers would then have to build all of the lab.
add_executable(lab_formulas formulas.cpp)
target_link_libraries(lab_formulas PRIVATE catch_main minivm_lab)
target_compile_options(lab_formulas PRIVATE -O0)
set_target_properties(lab_formulas PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_test(NAME lab/formulas COMMAND lab_formulas)
