target_sources(drypoint PRIVATE goal.c hand.c json.c pens.c rules.c storage.c strokes.c style.c textures.c underlay.c)

# The presets become C strings, so that the library needs no data folder. The order is that of dp_style_names.
set(strings "")
foreach(preset ink technical dashed pencil brush sketchy plotter)
  set(file ${PROJECT_SOURCE_DIR}/styles/${preset}.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND strings "\"${bytes}\",\n")
endforeach()
file(GENERATE OUTPUT presets.inc CONTENT "${strings}")
target_include_directories(drypoint PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
