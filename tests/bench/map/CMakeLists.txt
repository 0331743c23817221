lockon_bench(map SOURCES main.c LINK lockon_common lockon_os)
