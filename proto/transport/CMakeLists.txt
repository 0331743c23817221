lockon_module(transport
  SOURCES
    address.c
    admission.c
    datagram.c
    express.c
    transport.c
  PUBLIC lockon_common
  PRIVATE PkgConfig::enet)
