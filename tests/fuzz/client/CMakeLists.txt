lockon_fuzzer(client lockon_sdk)

add_executable(record_client_seeds record/record.c frame.c)
target_include_directories(record_client_seeds PRIVATE ..)
target_link_libraries(record_client_seeds PRIVATE lockon_arena lockon_content lockon_sdk)
