file(GLOB sources CONFIGURE_DEPENDS *.c)
lockon_module(session SOURCES ${sources} PUBLIC lockon_wire lockon_sim)
