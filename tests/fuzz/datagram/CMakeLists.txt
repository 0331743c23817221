lockon_fuzzer(datagram lockon_transport)
target_include_directories(fuzz_datagram PRIVATE "${PROJECT_SOURCE_DIR}/proto/transport")
