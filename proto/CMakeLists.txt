file(GLOB sources CONFIGURE_DEPENDS *.c)
lockon_module(proto SOURCES ${sources} PUBLIC lockon_common
              PRIVATE PkgConfig::msgpack PkgConfig::sodium PkgConfig::jansson PkgConfig::zstd)
