target_sources(drypoint PRIVATE model.c)
