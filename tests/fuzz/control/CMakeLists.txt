lockon_fuzzer(control lockon_daemon WRAP fsync)
target_sources(fuzz_control PRIVATE ../visitor.c)
