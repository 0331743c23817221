# The example, on the shared library, is the player that these tests send in with a ticket.
add_executable(example_client "${PROJECT_SOURCE_DIR}/client/examples/c/client.c")
target_link_libraries(example_client PRIVATE lockon-client m)
