lockon_fuzzer(port lockon_daemon PkgConfig::enet WRAP recvmmsg sendmmsg enet_host_create)
target_sources(fuzz_port PRIVATE ../visitor.c)
target_include_directories(fuzz_port PRIVATE "${PROJECT_SOURCE_DIR}/proto/transport")
