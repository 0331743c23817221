lockon_fuzzer(admission lockon_wire lockon_transport)
target_include_directories(fuzz_admission PRIVATE
  "${PROJECT_SOURCE_DIR}/proto/auth" "${PROJECT_SOURCE_DIR}/proto/transport")
