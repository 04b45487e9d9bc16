target_sources(drypoint PRIVATE anchor.c lines.c match.c place.c regions.c restyle.c set.c trace.c)
