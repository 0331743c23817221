# Scenarios, measurements and drawings, as a library for the tests and benchmarks too.
file(GLOB library CONFIGURE_DEPENDS scenario/*.c fairness/*.c plot/*.c)
lockon_module(lab POSIX
  SOURCES ${library} output.c
  PUBLIC lockon_bake lockon_content lockon_os lockon_script PkgConfig::jansson
  PRIVATE lockon_feed)
target_include_directories(lockon_lab PUBLIC .)

file(GLOB replay CONFIGURE_DEPENDS replay/*.c)
lockon_program(lockon-lab
  SOURCES main.c script.c settings.c import/map.c survey/survey.c ${replay}
  LINK lockon_lab lockon_feed lockon_manual lockon_replay lockon_web PkgConfig::jansson)

if(lockon_can_import)
  file(GLOB_RECURSE importer CONFIGURE_DEPENDS import/*.c import/*.cpp)
  target_sources(lockon-lab PRIVATE ${importer})
  target_include_directories(lockon-lab SYSTEM PRIVATE "${draco_headers}")
  target_link_libraries(lockon-lab PRIVATE PkgConfig::glu PkgConfig::qhull PkgConfig::sodium
                                           "${draco_library}" "${meshoptimizer_library}")
  target_compile_definitions(lockon-lab PRIVATE LOCKON_HAS_IMPORT)
  set_target_properties(lockon-lab PROPERTIES CXX_STANDARD 17)
endif()
