lockon_module(program POSIX SOURCES clock.c file.c flags.c PUBLIC lockon_common)
