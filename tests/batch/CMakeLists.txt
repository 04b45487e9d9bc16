include(../cli/command_test.cmake)

drypoint_test(test_api)
drypoint_command_test(test_batch.py)
drypoint_command_test(test_failures.py)
drypoint_python_test(test_manual.py)
drypoint_python_test(test_python.py)
