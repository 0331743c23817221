lockon_test(ticket lockon_wire PkgConfig::jansson PkgConfig::sodium)
