drypoint_test(test_poses)
foreach(call malloc calloc aligned_alloc reallocarray)
  target_link_options(test_poses PRIVATE LINKER:--wrap=${call})
endforeach()

find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name test_animate test_clips)
  add_test(NAME motion_${name}
           COMMAND ${SYSTEM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(motion_${name} PROPERTIES ENVIRONMENT "DRYPOINT_BUILD=${PROJECT_BINARY_DIR};\
PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;\
LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.txt")
endforeach()
