target_sources(drypoint PRIVATE carry.c coherence.c covering.c fading.c ids.c match.c settle.c solver.c steady.c texture.c)
