# The compact coding is compiled again, to count what is decoded. These objects take the place of
# the library's.
file(GLOB coding CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/wire/compact/*.c")
lockon_bench(coding
  SOURCES main.c match.c model.c ${coding} "${PROJECT_SOURCE_DIR}/proto/wire/snapshot.c"
  LINK lockon_arena lockon_bots lockon_brain lockon_content lockon_os lockon_script lockon_sdk)
target_compile_definitions(bench_coding PRIVATE COMPACT_TALLY)
target_include_directories(bench_coding PRIVATE "${PROJECT_SOURCE_DIR}/client/bots/swarm")
