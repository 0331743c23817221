# The example, on the shared library, is the player that these tests send in with a ticket.
add_executable(example_client "${PROJECT_SOURCE_DIR}/client/examples/c/client.c")
target_link_libraries(example_client PRIVATE lockon-client m)

# Preloaded into the daemon, to kill or stall it at a chosen step.
add_library(faults MODULE faults.c)
target_compile_definitions(faults PRIVATE _GNU_SOURCE)
target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(faults PROPERTIES C_VISIBILITY_PRESET default
                                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib")
