target_sources(drypoint PRIVATE array.c banded.c error.c parallel.c pool.c sort.c)
