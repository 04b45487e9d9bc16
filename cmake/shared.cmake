# The shared library: the static one's code, of which only the public API is exported.
file(GLOB DRYPOINT_HEADERS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/drypoint/*.h)
set(exports ${PROJECT_BINARY_DIR}/exports.map)
add_custom_command(
  OUTPUT ${exports}
  COMMAND ${CMAKE_COMMAND} -DHEADERS=${PROJECT_SOURCE_DIR}/include/drypoint -DOUTPUT=${exports}
          -P ${CMAKE_CURRENT_LIST_DIR}/exports.cmake
  DEPENDS ${DRYPOINT_HEADERS} ${CMAKE_CURRENT_LIST_DIR}/exports.cmake
  VERBATIM)

# Linking `drypoint` as well brings its libraries, and the objects that it took from other targets.
add_library(drypoint_shared SHARED $<TARGET_OBJECTS:drypoint> ${exports})
target_link_libraries(drypoint_shared PRIVATE drypoint)
target_include_directories(drypoint_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# It is never unloaded, since the idle threads of OpenMP and Embree outlive every call.
target_link_options(drypoint_shared PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed LINKER:-z,nodelete)
# Public structs may grow with each minor release before 1.0.
set_target_properties(drypoint_shared PROPERTIES
  OUTPUT_NAME drypoint EXPORT_NAME drypoint LINKER_LANGUAGE C LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(drypoint::drypoint ALIAS drypoint_shared)
