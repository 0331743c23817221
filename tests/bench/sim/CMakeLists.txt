lockon_bench(sim SOURCES main.c acquisition.c enemies.c salvos.c step.c ../../unit/targeting/plain.c
             LINK lockon_bake lockon_content lockon_os)
