target_sources(drypoint PRIVATE maps.c numpy.c picture.c save.c)
