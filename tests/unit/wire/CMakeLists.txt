lockon_test(wire lockon_wire PkgConfig::jansson PkgConfig::sodium)
