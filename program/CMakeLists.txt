lockon_module(program POSIX SOURCES clock.c file.c flags.c thread.c
              PUBLIC lockon_common Threads::Threads)
