lockon_bench(feel SOURCES main.c relay.c LINK lockon-client m)
target_compile_definitions(bench_feel PRIVATE _GNU_SOURCE "LOCKOND=\"$<TARGET_FILE:lockond>\"")
add_dependencies(bench_feel lockond)
