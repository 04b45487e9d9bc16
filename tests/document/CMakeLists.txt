drypoint_test(test_document)
target_link_libraries(test_document PRIVATE shapes)

include(../cli/command_test.cmake)
drypoint_command_test(test_version1.py)
