pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# One cmocka program from NAME.c and any further sources. Tests may use the library's private headers.
# SHARED_FOLDER holds real models that are not part of the project; tests that read it skip where it is absent.
function(drypoint_test name)
  add_executable(${name} ${name}.c ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared")
  target_link_libraries(${name} PRIVATE drypoint PkgConfig::cmocka m)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# A pytest module that imports the Python package, as the test FOLDER_MODULE. The sanitizers' build has no package.
function(drypoint_python_test module)
  if(NOT DRYPOINT_PYTHON)
    return()
  endif()
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  get_filename_component(name ${module} NAME_WE)
  add_test(NAME ${folder}_${name} COMMAND ${DRYPOINT_PYTHON} -m pytest -q -rs -p no:cacheprovider
                                          ${CMAKE_CURRENT_SOURCE_DIR}/${module})
  set_tests_properties(${folder}_${name} PROPERTIES ENVIRONMENT "DRYPOINT_BUILD=${PROJECT_BINARY_DIR};\
PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()

# Analytic meshes and measures of drawings: target_link_libraries(NAME PRIVATE shapes).
add_library(shapes STATIC shapes.c)
target_include_directories(shapes PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(shapes PRIVATE drypoint PkgConfig::cmocka m)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
