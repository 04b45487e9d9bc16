target_sources(drypoint PRIVATE describe.c format.c options.c parse.c table.c)
