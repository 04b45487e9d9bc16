target_sources(drypoint PRIVATE compare.c model.c stream.c)
