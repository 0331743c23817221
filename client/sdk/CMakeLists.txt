lockon_module(sdk PUBLIC lockon_wire lockon_transport)

# The installed library: the same objects, of which only those marked LOCKON_API are exported.
add_library(lockon-client SHARED $<TARGET_OBJECTS:lockon_sdk>)
target_link_libraries(lockon-client PRIVATE lockon_wire lockon_transport)
target_include_directories(lockon-client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common/base/include>)
