lockon_bench(trials SOURCES main.c LINK lockon_lab)
