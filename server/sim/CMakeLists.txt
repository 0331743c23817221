file(GLOB sources CONFIGURE_DEPENDS *.c)
lockon_module(sim SOURCES ${sources} PUBLIC lockon_common)
