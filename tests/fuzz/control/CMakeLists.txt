lockon_fuzzer(control lockon_daemon)
target_include_directories(fuzz_control PRIVATE "${PROJECT_SOURCE_DIR}/server/daemon")
