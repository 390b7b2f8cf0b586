# minivm-lab is tested as its users run it. `slurm` needs root, and is not among these.
foreach(test logs log_figures replay simulate sweep sweep_inputs window full_disk bad_input stored page grade tutorial reproduce figure artifact collectors grade_collectors)
  add_test(NAME lab/${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${test}" "${CMAKE_BINARY_DIR}")
  set_tests_properties(lab/${test} PROPERTIES TIMEOUT 600 ENVIRONMENT "MINIVM_JDK=${MINIVM_JDK}")
endforeach()
