target_sources(drypoint PRIVATE authored.c blocks.c connect.c creases.c curviness.c deform.c networks.c order.c orient.c parts.c
                                profile.c rings.c smooth.c smooth_locally.c stitch.c surface.c survey.c
                                topology.c tree.c weld.c world.c)
