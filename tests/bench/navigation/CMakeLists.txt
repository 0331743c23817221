lockon_bench(navigation SOURCES main.c LINK lockon_bake lockon_os)
