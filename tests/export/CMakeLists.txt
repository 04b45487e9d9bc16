drypoint_test(test_outline)
drypoint_test(test_plot)

drypoint_test(test_save)
target_link_libraries(test_save PRIVATE PkgConfig::jansson)

drypoint_test(test_pictures)
target_link_libraries(test_pictures PRIVATE PkgConfig::export_libraries)
set_tests_properties(test_pictures PROPERTIES ENVIRONMENT LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.txt)
