file(GLOB sources CONFIGURE_DEPENDS rig/*.c)
add_library(netsim_rig STATIC ${sources} ../pinned/coverage.c)
target_include_directories(netsim_rig PUBLIC rig ../pinned)
target_link_libraries(netsim_rig PUBLIC lockon_arena lockon_content lockon_sdk)

add_executable(netsim main.c)
target_link_libraries(netsim PRIVATE netsim_rig lockon_os)
add_test(NAME netsim_seeds COMMAND netsim --seeds 40)
add_test(NAME netsim_cheats COMMAND netsim --seeds 24 --cheats)
# The server catches up and runs two presses as one, both of which the client has cued.
foreach(seed 5844 6033 7131)
  add_test(NAME netsim_merged_presses_${seed} COMMAND netsim --seed ${seed})
endforeach()

add_subdirectory(cases)
