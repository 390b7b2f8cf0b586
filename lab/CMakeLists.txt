add_executable(minivm-lab main.cpp)
target_link_libraries(minivm-lab PRIVATE fmt::fmt)
target_compile_definitions(minivm-lab PRIVATE MINIVM_VERSION="${PROJECT_VERSION}")
install(TARGETS minivm-lab)
