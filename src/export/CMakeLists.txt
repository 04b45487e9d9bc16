pkg_check_modules(export_libraries REQUIRED IMPORTED_TARGET GLOBAL cairo libpng zlib)
target_link_libraries(drypoint PRIVATE PkgConfig::export_libraries resolv)
target_sources(drypoint PRIVATE decimal.c json.c outline.c output.c paint.c png.c raster.c save.c svg.c)
