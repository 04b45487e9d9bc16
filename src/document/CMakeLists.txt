target_sources(drypoint PRIVATE document.c read.c write.c)
target_sources(drypoint PRIVATE keyframes.c)
