# Recast is C++, and only this folder knows of it.
add_library(lockon_recast STATIC recast.cpp)
target_include_directories(lockon_recast SYSTEM PRIVATE "${recast_headers}")
target_link_libraries(lockon_recast PRIVATE "${recast_library}")
target_compile_options(lockon_recast PRIVATE -fno-exceptions -fno-rtti)
set_target_properties(lockon_recast PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS *.c)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/cache.c$") # which only the programs use
endif()
lockon_module(bake POSIX SOURCES ${sources} PUBLIC lockon_navigation PRIVATE lockon_os lockon_recast)
