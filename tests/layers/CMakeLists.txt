drypoint_python_test(test_layers.py)
