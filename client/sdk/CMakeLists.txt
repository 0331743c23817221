lockon_module(sdk PUBLIC lockon_wire lockon_transport)

lockon_library(client SOURCES $<TARGET_OBJECTS:lockon_sdk> LINK lockon_wire lockon_transport)
