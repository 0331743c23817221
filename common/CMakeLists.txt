file(GLOB sources CONFIGURE_DEPENDS *.c)
lockon_module(common SOURCES ${sources} PUBLIC m)
