target_sources(drypoint PRIVATE backend.c crossing.c extract.c families.c inputs.c intersections.c request.c search.c slots.c
                                stages.c view.c workspace.c)
add_subdirectory(opencl)
