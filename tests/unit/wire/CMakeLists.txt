lockon_test(wire lockon_proto PkgConfig::jansson PkgConfig::sodium)
