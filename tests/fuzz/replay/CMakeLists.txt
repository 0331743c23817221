lockon_fuzzer(replay lockon_replay PkgConfig::jansson PkgConfig::zstd)

set(lab "${PROJECT_SOURCE_DIR}/server/lab/replay")
target_sources(fuzz_replay PRIVATE ${lab}/catalogue.c ${lab}/evidence.c ${lab}/steering.c ${lab}/viewer.c)
target_include_directories(fuzz_replay PRIVATE ${lab})
