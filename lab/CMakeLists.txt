find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_library(ZIP_LIBRARY zip REQUIRED)
find_file(D3_SCRIPT d3.min.js PATHS /usr PATH_SUFFIXES share/javascript/d3 share/node_modules/d3 REQUIRED)

minivm_layer(lab EXCLUDE "/main\\.cpp$" USES minivm_director nlohmann_json::nlohmann_json OpenSSL::Crypto "${ZIP_LIBRARY}")
target_compile_definitions(minivm_lab_objects PRIVATE MINIVM_JDK="${MINIVM_JDK}")
add_executable(minivm-lab main.cpp)
target_link_libraries(minivm-lab PRIVATE minivm_lab CLI11::CLI11)
# What has to be fast is in gc/director. Optimising the JSON and command-line libraries further only slows the build.
target_compile_options(minivm_lab_objects PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(minivm-lab PRIVATE -O0)
install(TARGETS minivm-lab)

# The program finds its data in ../share/minivm, in the build folder as in an installed tree.
set(share "${CMAKE_BINARY_DIR}/share/minivm")
set(data "")
macro(minivm_lab_data folder)
  foreach(source ${ARGN})
    get_filename_component(name "${source}" NAME)
    add_custom_command(OUTPUT "${share}/${folder}/${name}" DEPENDS "${source}" COMMENT ""
                       COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${share}/${folder}/${name}")
    list(APPEND data "${share}/${folder}/${name}")
  endforeach()
endmacro()

minivm_lab_data(web "${D3_SCRIPT}")
foreach(folder lab/web lab/experiments lab/workloads examples/exercises)
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.*")
  cmake_path(GET folder FILENAME leaf)
  minivm_lab_data(${leaf} ${files})
endforeach()

file(GLOB solutions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/exercises/solutions/*")
minivm_lab_data(exercises/solutions ${solutions})

set(jar "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/minivm.jar")
file(GLOB_RECURSE benchmarks CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/benchmarks/*.java")
add_custom_command(
  OUTPUT "${share}/benchmarks.jar"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf classes
  COMMAND "${MINIVM_JDK}/bin/javac" -Xlint:all -Werror -cp "${jar}" -d classes ${benchmarks}
  COMMAND "${MINIVM_JDK}/bin/jar" --create --file "${share}/benchmarks.jar" -C classes .
  DEPENDS ${benchmarks} minivm_jar "${jar}"
  COMMENT "Building benchmarks.jar"
  VERBATIM)

add_custom_target(lab_data
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DTARGET=${share}/commit"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/RecordCommit.cmake"
  DEPENDS ${data} "${share}/benchmarks.jar"
  COMMENT "Recording the commit"
  VERBATIM)
add_dependencies(minivm-lab lab_data)
install(DIRECTORY "${share}/" DESTINATION share/minivm PATTERN solutions EXCLUDE)
