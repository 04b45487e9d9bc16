find_package(embree REQUIRED)
set_source_files_properties(rays.c TARGET_DIRECTORY drypoint
                            PROPERTIES COMPILE_DEFINITIONS DP_EMBREE=${embree_VERSION_MAJOR})
target_link_libraries(drypoint PRIVATE embree)
target_sources(drypoint PRIVATE chain.c cover.c curves.c fair.c join.c kinks.c merge.c paths.c rays.c refine.c scan.c
                                select.c sight.c spans.c visible.c weigh.c)
