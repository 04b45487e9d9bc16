target_sources(drypoint PRIVATE batch.c fingerprint.c folder.c inputs.c item.c job.c manifest.c protocol.c recipe.c
                                records.c run.c serve.c sheet.c text.c worker.c)
target_compile_definitions(drypoint PRIVATE DP_RELEASE="${PROJECT_VERSION}")
