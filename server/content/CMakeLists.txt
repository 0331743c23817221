file(GLOB sources CONFIGURE_DEPENDS *.c keys/*.c read/*.c)
lockon_module(content SOURCES ${sources} print/print.c PUBLIC lockon_sim PRIVATE PkgConfig::yaml)

file(GLOB presets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/presets" presets/*.yaml)
lockon_embed(lockon_content preset_files presets ${presets})

# Apart, so that reading settings does not need Jansson.
lockon_module(manual
  SOURCES print/reference.c print/schema.c
  PUBLIC lockon_content
  PRIVATE PkgConfig::jansson)
