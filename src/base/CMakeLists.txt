target_sources(drypoint PRIVATE array.c error.c pool.c)
