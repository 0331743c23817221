lockon_test(ticket lockon_proto PkgConfig::jansson PkgConfig::sodium)
