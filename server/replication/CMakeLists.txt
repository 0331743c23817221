file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../connection/*.c)
lockon_module(replication SOURCES ${sources} PUBLIC lockon_wire lockon_sim)
target_include_directories(lockon_replication PUBLIC ../connection/include PRIVATE ../connection)
