lockon_module(transport
  SOURCES
    address.c
    admission.c
    datagram.c
    engine.c
    express.c
    transport.c
    udp.c
  PUBLIC lockon_common
  PRIVATE PkgConfig::enet)
