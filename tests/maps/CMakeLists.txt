include(../cli/command_test.cmake)

drypoint_command_test(test_cameras.py)
drypoint_command_test(test_maps.py)
