# A pytest module that runs the command, as the test FOLDER_MODULE. It uses Debian's Python, which has the packages in
# packages.txt whatever else is on the PATH.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

function(drypoint_command_test module)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  get_filename_component(name ${module} NAME_WE)
  add_test(NAME ${folder}_${name} COMMAND ${SYSTEM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider
                                          ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py)
  set_tests_properties(${folder}_${name} PROPERTIES ENVIRONMENT "DRYPOINT_BUILD=${PROJECT_BINARY_DIR};\
PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;\
LSAN_OPTIONS=print_suppressions=0:suppressions=${PROJECT_SOURCE_DIR}/tests/leaks.txt")
endfunction()
