drypoint_test(test_picture)
target_link_libraries(test_picture PRIVATE shapes PkgConfig::export_libraries)
set_tests_properties(test_picture PROPERTIES ENVIRONMENT LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.txt)

if(NOT TARGET drypoint_editor)
  return()
endif()

add_executable(drag_source drag_source.c)
target_link_libraries(drag_source PRIVATE PkgConfig::editor_libraries)

find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name test_drawing test_safety test_time)
  add_test(NAME editor_${name}
           COMMAND ${SYSTEM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(editor_${name} PROPERTIES ENVIRONMENT "DRYPOINT_BUILD=${PROJECT_BINARY_DIR};\
PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/motion;\
LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.txt")
endforeach()
