# Recast is C++, and only this folder knows of it. Debian gives it no pkg-config file.
find_path(recast_headers Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(recast_library Recast REQUIRED)

add_library(lockon_recast STATIC recast.cpp)
target_include_directories(lockon_recast SYSTEM PRIVATE "${recast_headers}")
target_link_libraries(lockon_recast PRIVATE "${recast_library}")
target_compile_options(lockon_recast PRIVATE -fno-exceptions -fno-rtti)
set_target_properties(lockon_recast PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)

lockon_module(bake POSIX PUBLIC lockon_navigation PRIVATE lockon_os lockon_recast)
