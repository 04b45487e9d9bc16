pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
add_library(import_samples STATIC samples.c samples_packed.c)
target_include_directories(import_samples PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(import_samples PUBLIC drypoint PkgConfig::zlib)

add_executable(bench_load ${PROJECT_SOURCE_DIR}/bench/load.c)
set_target_properties(bench_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(bench_load PRIVATE import_samples OpenMP::OpenMP_C)
