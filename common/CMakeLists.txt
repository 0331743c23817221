lockon_module(base IN base PUBLIC m)
lockon_module(math IN math PUBLIC lockon_base)
lockon_module(map IN map PUBLIC lockon_math)
lockon_module(movement IN movement PUBLIC lockon_map)
lockon_module(navigation IN navigation PUBLIC lockon_movement)
lockon_module(rules IN rules PUBLIC lockon_math)
lockon_module(combat IN combat PUBLIC lockon_movement lockon_rules)
lockon_module(brain IN brain PUBLIC lockon_navigation lockon_rules)
lockon_module(os IN os POSIX PUBLIC lockon_base Threads::Threads)

# All that both ends compute alike, which leaves the operating system out.
add_library(lockon_common INTERFACE)
target_link_libraries(lockon_common INTERFACE lockon_combat)

add_subdirectory(bake)
