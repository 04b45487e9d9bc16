target_sources(drypoint PRIVATE pen.c strokes.c underlay.c)
