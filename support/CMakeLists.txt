minivm_layer(support USES fmt::fmt Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS MINIVM_VERSION="${PROJECT_VERSION}")
