drypoint_test(test_refine)
drypoint_test(test_ink)
target_link_libraries(test_ink PRIVATE shapes)

add_test(NAME quality_of_real_scans COMMAND ${PROJECT_SOURCE_DIR}/bench/quality.py --drypoint $<TARGET_FILE:drypoint_cli>)
set_tests_properties(quality_of_real_scans PROPERTIES SKIP_RETURN_CODE 77)
