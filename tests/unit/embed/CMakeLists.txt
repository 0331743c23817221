lockon_test(embed lockon-sim)

add_executable(example_sim "${PROJECT_SOURCE_DIR}/client/examples/c/sim.c")
target_link_libraries(example_sim PRIVATE lockon-sim)
add_test(NAME example_sim COMMAND example_sim)
