target_sources(drypoint PRIVATE array.c error.c parallel.c pool.c sort.c)
