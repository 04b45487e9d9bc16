# clean_systems.py is for `make test-packages`.
drypoint_python_test(test_install.py)
