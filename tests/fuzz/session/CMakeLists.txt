lockon_fuzzer(session lockon_replication lockon_content)
target_sources(fuzz_session PRIVATE ../../unit/session/rig.c)
target_include_directories(fuzz_session PRIVATE ../../unit/session)
