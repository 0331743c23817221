lockon_fuzzer(messages lockon_wire)
target_sources(fuzz_messages PRIVATE ../../unit/wire/rewrite.c)
target_include_directories(fuzz_messages PRIVATE ../../unit/wire)
