# Debian's Python, which has the packages in packages.txt whatever else is on the PATH.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  get_filename_component(name ${module} NAME_WE)
  add_test(NAME cli_${name} COMMAND ${SYSTEM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${module})
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT "DRYPOINT_BUILD=${PROJECT_BINARY_DIR};\
LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.txt")
endforeach()
