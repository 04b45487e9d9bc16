add_executable(seashell seashell.c)
target_include_directories(seashell PRIVATE ${PROJECT_SOURCE_DIR}/src) # for its inline vectors
target_link_libraries(seashell PRIVATE m)

add_executable(example_draw draw.c)
set_target_properties(example_draw PROPERTIES OUTPUT_NAME draw)
target_link_libraries(example_draw PRIVATE drypoint)

add_executable(example_annotate annotate.c)
set_target_properties(example_annotate PROPERTIES OUTPUT_NAME annotate)
target_link_libraries(example_annotate PRIVATE drypoint)
