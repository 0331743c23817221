lockon_fuzzer(admission lockon_proto lockon_transport)
target_include_directories(fuzz_admission PRIVATE
  "${PROJECT_SOURCE_DIR}/proto" "${PROJECT_SOURCE_DIR}/proto/transport")
