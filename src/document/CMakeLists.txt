target_sources(drypoint PRIVATE document.c read.c write.c)
