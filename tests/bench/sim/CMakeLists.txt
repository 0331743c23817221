lockon_bench(sim SOURCES main.c acquisition.c step.c ../../unit/targeting/plain.c
             LINK lockon_content lockon_os)
