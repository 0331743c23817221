lockon_bench(sockets SOURCES sockets.c)
