# The suite `real`, whose programs scripts/test installs. Each runs on one collector here, in turn; `scripts/torture suite`
# runs each on all of them, and on HotSpot.
set(suite "${CMAKE_BINARY_DIR}/share/minivm/suites/real.txt")
set(collectors concurrent semispace mark-sweep mark-compact generational immix)
file(STRINGS "${suite}" programs REGEX "^[a-z0-9]+=")
list(TRANSFORM programs REPLACE "=.*" "")
foreach(program IN LISTS programs)
  list(POP_FRONT collectors collector)
  list(APPEND collectors ${collector})
  add_test(NAME suite/${program} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" "${suite}" ${program} $<TARGET_FILE:minivm>
           -XX:Collector=${collector} -Xmx128m -Dsuite.size=small -Dsuite.iterations=2)
endforeach()

foreach(test IN ITEMS harness experiments)
  add_test(NAME suite/${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${test}" $<TARGET_FILE:minivm> "${MINIVM_JDK}")
endforeach()
