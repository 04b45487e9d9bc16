pkg_check_modules(export_libraries REQUIRED IMPORTED_TARGET GLOBAL cairo libpng zlib)
target_link_libraries(drypoint PRIVATE PkgConfig::export_libraries resolv)
target_sources(drypoint PRIVATE decimal.c fill.c json.c outline.c output.c paint.c png.c raster.c save.c svg.c)
target_sources(drypoint PRIVATE dxf.c ends.c gcode.c hpgl.c join.c lettering.c order.c overlap.c paths.c pdf.c plot.c
                                scale_bar.c)
target_sources(drypoint PRIVATE ffmpeg.c film.c video.c)

# The plotters' font is compiled in, so that the program needs no file to find.
find_file(HERSHEY_FONT rowmans.jhf PATH_SUFFIXES share/hershey-fonts REQUIRED)
file(READ ${HERSHEY_FONT} font HEX)
string(REGEX REPLACE "(..)" "0x\\1," font "${font}")
file(CONFIGURE OUTPUT hershey_font.inc CONTENT "${font}")
target_include_directories(drypoint PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
