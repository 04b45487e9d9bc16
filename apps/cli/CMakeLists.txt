pkg_check_modules(cli_libraries REQUIRED IMPORTED_TARGET GLOBAL popt jansson)

# All but main, so that the man page and the completions can be made from the same tables.
add_library(drypoint_commands OBJECT animate.c arguments.c batch.c bench.c cameras.c commands.c compare.c devices.c
                                     documents.c draw.c edit.c help.c info.c inputs.c outputs.c plate.c terminal.c)
target_include_directories(drypoint_commands PUBLIC .)
target_compile_definitions(drypoint_commands PUBLIC DRYPOINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(drypoint_commands PUBLIC drypoint PkgConfig::cli_libraries OpenMP::OpenMP_C)

add_executable(drypoint_cli main.c)
set_target_properties(drypoint_cli PROPERTIES OUTPUT_NAME drypoint RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(drypoint_cli PRIVATE drypoint_commands)
