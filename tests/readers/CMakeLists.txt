# Other people's readers of our files. `make test` installs them; without them the test says that it was skipped.
set(python ${PROJECT_SOURCE_DIR}/build-readers/bin/python)
add_test(NAME readers COMMAND sh -c "test -x \"$0\" || exit 77; exec \"$0\" \"$@\"" ${python}
                              -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(readers PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "DRYPOINT_BUILD=${PROJECT_BINARY_DIR};\
PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;\
LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.txt")
