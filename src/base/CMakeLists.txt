target_sources(drypoint PRIVATE array.c banded.c error.c parallel.c pool.c sort.c)
target_sources(drypoint PRIVATE numbered.c)
