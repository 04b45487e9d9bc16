target_sources(drypoint PRIVATE build.c describe.c draft.c polygon.c pose.c scene.c select.c)
