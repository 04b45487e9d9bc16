# What `cmake --install` and CPack take, beside the editor's own files and the Python package.

add_executable(drypoint_reference completions.c manual.c reference.c)
target_link_libraries(drypoint_reference PRIVATE drypoint_commands)

if(SKBUILD)
  set(data ${SKBUILD_DATA_DIR}/share)
  set(manuals ${data}/man)
else()
  set(data ${CMAKE_INSTALL_DATADIR})
  set(manuals ${CMAKE_INSTALL_MANDIR})
endif()

function(drypoint_reference kind file folder)
  add_custom_command(OUTPUT ${file} COMMAND drypoint_reference ${kind} ${file} DEPENDS drypoint_reference VERBATIM)
  add_custom_target(reference_${kind} ALL DEPENDS ${file})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${folder})
endfunction()
drypoint_reference(man drypoint.1 ${manuals}/man1)
drypoint_reference(bash drypoint.bash ${data}/bash-completion/completions)
drypoint_reference(zsh _drypoint ${data}/zsh/site-functions)
drypoint_reference(fish drypoint.fish ${data}/fish/vendor_completions.d)
if(SKBUILD)
  return()
endif()

install(TARGETS drypoint_cli)
install(TARGETS drypoint_shared EXPORT drypoint INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/drypoint TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)

file(READ ${PROJECT_SOURCE_DIR}/LICENSE license)
file(READ NOTICE notice)
file(GENERATE OUTPUT copyright CONTENT "${license}\n${notice}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright TYPE DOC)

include(CMakePackageConfigHelpers)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/drypoint)
install(EXPORT drypoint NAMESPACE drypoint:: FILE drypoint-config.cmake DESTINATION ${config})
write_basic_package_version_file(drypoint-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/drypoint-config-version.cmake DESTINATION ${config})

# Its paths start from its own place, so that they hold for any prefix that is chosen at installation.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(drypoint.pc.in drypoint.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/drypoint.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The drypoint authors")
set(CPACK_PACKAGE_DESCRIPTION "drypoint turns 3D models and animations into line drawings that look inked
by hand, for print, video and pen plotters. This package has the command,
the editor, and the C library with its headers.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Beside the libraries that dpkg-shlibdeps finds: the labels' font, videos, and what is loaded only when it is used.
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
if(TARGET drypoint_editor)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", librsvg2-common") # GTK loads its icons with it
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS opencl-icd)
if(PROJECT_IS_TOP_LEVEL)
  include(CPack)
endif()
