pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
add_library(import_samples STATIC contract.c samples.c samples_packed.c)
target_include_directories(import_samples PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(import_samples PUBLIC drypoint PkgConfig::zlib)

add_library(import_fixtures STATIC fixtures.c)
target_link_libraries(import_fixtures PUBLIC import_samples PkgConfig::cmocka OpenMP::OpenMP_C)

add_custom_target(import_tests)
foreach(name 3mf assimp gltf obj out_of_memory ply_stl_off polygons real_files round_trip scene survey)
  drypoint_test(test_${name})
  target_link_libraries(test_${name} PRIVATE import_fixtures)
  set_tests_properties(test_${name} PROPERTIES LABELS import)
  add_dependencies(import_tests test_${name})
endforeach()
set_tests_properties(test_gltf test_round_trip PROPERTIES
                     FIXTURES_REQUIRED comma_locale ENVIRONMENT LOCPATH=${PROJECT_BINARY_DIR}/tests/options/locales)
foreach(call malloc calloc aligned_alloc reallocarray strdup strndup)
  target_link_options(test_out_of_memory PRIVATE LINKER:--wrap=${call})
endforeach()

add_executable(bench_load ${PROJECT_SOURCE_DIR}/bench/load.c)
set_target_properties(bench_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(bench_load PRIVATE import_samples OpenMP::OpenMP_C)
