drypoint_test(test_camera)
