lockon_bench(floor SOURCES floor.c LINK PkgConfig::enet)
