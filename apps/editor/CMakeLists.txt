option(DRYPOINT_EDITOR "Build the editor, where GTK 4 is found" ON)
if(NOT DRYPOINT_EDITOR)
  return()
endif()
pkg_check_modules(editor_libraries IMPORTED_TARGET GLOBAL gtk4>=4.6 glib-2.0>=2.72 jansson)
find_program(GLIB_COMPILE_RESOURCES glib-compile-resources)
if(NOT editor_libraries_FOUND OR NOT GLIB_COMPILE_RESOURCES)
  message(WARNING "The editor is left out: it needs GTK 4.6 or later (libgtk-4-dev). "
                  "-DDRYPOINT_EDITOR=OFF silences this.")
  return()
endif()

file(GLOB_RECURSE data CONFIGURE_DEPENDS data/*)
add_custom_command(OUTPUT resources.c DEPENDS ${data} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/data
                   COMMAND ${GLIB_COMPILE_RESOURCES} --generate-source --target ${CMAKE_CURRENT_BINARY_DIR}/resources.c
                           resources.xml)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/resources.c PROPERTIES COMPILE_OPTIONS -w)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(drypoint_editor ${sources} resources.c)
set_target_properties(drypoint_editor PROPERTIES OUTPUT_NAME drypoint-editor
                                                 RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Later releases of GTK deprecate what 4.6 has no other way to do.
target_compile_definitions(drypoint_editor PRIVATE DRYPOINT_VERSION="${PROJECT_VERSION}"
                           GDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_6 GDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_6
                           GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72)
target_link_libraries(drypoint_editor PRIVATE drypoint PkgConfig::editor_libraries m)

include(GNUInstallDirs)
install(TARGETS drypoint_editor)
install(FILES data/drypoint-editor.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES data/drypoint.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES data/drypoint.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
