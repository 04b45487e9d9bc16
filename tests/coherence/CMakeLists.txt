drypoint_test(test_solver)
drypoint_test(test_events)
drypoint_test(test_stream)
target_link_libraries(test_events PRIVATE shapes)
target_link_libraries(test_stream PRIVATE shapes)

add_test(NAME coherence_of_a_real_scan
         COMMAND ${PROJECT_SOURCE_DIR}/bench/coherence.py bunny --frames 12 --drypoint $<TARGET_FILE:drypoint_cli>)
set_tests_properties(coherence_of_a_real_scan PROPERTIES SKIP_RETURN_CODE 77)
