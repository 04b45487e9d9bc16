pkg_check_modules(cli_libraries REQUIRED IMPORTED_TARGET popt jansson)

add_executable(drypoint_cli animate.c arguments.c bench.c compare.c devices.c documents.c draw.c edit.c help.c info.c
                            inputs.c main.c outputs.c plate.c terminal.c)
set_target_properties(drypoint_cli PROPERTIES OUTPUT_NAME drypoint RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(drypoint_cli PRIVATE DRYPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(drypoint_cli PRIVATE drypoint PkgConfig::cli_libraries OpenMP::OpenMP_C)
