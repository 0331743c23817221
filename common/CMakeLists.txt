lockon_module(base IN base PUBLIC m)
lockon_module(math IN math PUBLIC lockon_base)
lockon_module(map IN map PUBLIC lockon_math)
lockon_module(movement IN movement PUBLIC lockon_map)
lockon_module(rules IN rules PUBLIC lockon_math)
lockon_module(combat IN combat PUBLIC lockon_movement lockon_rules)

# All that both ends compute alike, which leaves the operating system out.
add_library(lockon_common INTERFACE)
target_link_libraries(lockon_common INTERFACE lockon_combat)

if(LOCKON_PARTS STREQUAL "client")
  return()
endif()

lockon_module(navigation IN navigation PUBLIC lockon_movement)
lockon_module(brain IN brain PUBLIC lockon_navigation lockon_rules)
if(WIN32) # where there are no programs
  lockon_module(os IN os SOURCES os/clock.c PUBLIC lockon_base)
else()
  lockon_module(os IN os POSIX PUBLIC lockon_base Threads::Threads)
endif()
add_subdirectory(bake)
