target_sources(drypoint PRIVATE build.c draft.c polygon.c scene.c)
