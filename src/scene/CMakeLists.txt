target_sources(drypoint PRIVATE build.c describe.c draft.c polygon.c scene.c select.c)
