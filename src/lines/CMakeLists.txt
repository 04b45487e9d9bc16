target_sources(drypoint PRIVATE crossing.c extract.c families.c inputs.c intersections.c request.c search.c view.c workspace.c)
