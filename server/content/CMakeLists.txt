file(GLOB keys CONFIGURE_DEPENDS keys_*.c)
lockon_module(content
  SOURCES ${keys} content.c decode.c document.c encoding.c level.c node.c phrase.c pool.c print.c
          quantity.c rows.c value.c yaml_reader.c
  PUBLIC lockon_sim
  PRIVATE PkgConfig::yaml)

file(GLOB presets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/presets" presets/*.yaml)
lockon_embed(lockon_content preset_files presets ${presets})

# Apart, so that reading settings does not need Jansson.
lockon_module(manual SOURCES reference.c schema.c PUBLIC lockon_content PRIVATE PkgConfig::jansson)
