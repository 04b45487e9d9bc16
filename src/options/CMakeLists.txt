target_sources(drypoint PRIVATE describe.c options.c parse.c table.c)
