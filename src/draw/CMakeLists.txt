target_sources(drypoint PRIVATE compare.c model.c stream.c)
target_sources(drypoint PRIVATE hatch.c plate.c plate_layout.c plate_marks.c)
target_sources(drypoint PRIVATE inspect.c)
