lockon_bench(projectiles SOURCES main.c LINK lockon_content lockon_os)
target_include_directories(bench_projectiles PRIVATE "${PROJECT_SOURCE_DIR}/server/sim")
