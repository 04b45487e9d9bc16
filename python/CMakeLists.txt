# The Python package is the modules in drypoint/, two that generate.py writes, the shared library and the command.
# A wheel holds them all. In any other build they are gathered as links, for PYTHONPATH=build/python.
if(SKBUILD)
  set(DRYPOINT_PYTHON ${Python_EXECUTABLE})
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/drypoint)
set(generated ${package}/_declarations.py ${package}/_keywords.py)
file(MAKE_DIRECTORY ${package}/native)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${DRYPOINT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include
          $<TARGET_FILE:drypoint_shared> ${PROJECT_VERSION} ${package}
  DEPENDS generate.py ${DRYPOINT_HEADERS} drypoint_shared
  VERBATIM)
add_custom_target(python_package ALL DEPENDS ${generated})
add_dependencies(python_package drypoint_cli)

if(SKBUILD)
  # A wheel cannot hold the links of a versioned library.
  set_property(TARGET drypoint_shared PROPERTY VERSION)
  set_property(TARGET drypoint_shared PROPERTY SOVERSION)
  # Libraries outside the system's folders, such as conda's, are found again where the build found them.
  set_target_properties(drypoint_shared drypoint_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS drypoint_shared drypoint_cli DESTINATION drypoint/native)
  install(FILES ${generated} DESTINATION drypoint)
  install(PROGRAMS command.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME drypoint)
  return()
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/drypoint drypoint/*.py drypoint/py.typed)
file(GLOB earlier ${package}/*.py)
foreach(link ${earlier})
  if(IS_SYMLINK ${link} AND NOT EXISTS ${link})
    file(REMOVE ${link})
  endif()
endforeach()
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/drypoint/${module} ${package}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/libdrypoint.so ${package}/native/libdrypoint.so SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/drypoint ${package}/native/drypoint SYMBOLIC)
