lockon_fuzzer(ticket lockon_proto)
target_include_directories(fuzz_ticket PRIVATE "${PROJECT_SOURCE_DIR}/proto")
