# The installed library. Of all that it links, only what is marked LOCKON_API is exported.
add_library(lockon-sim SHARED commands.c orders.c roster.c settings.c sim.c)
target_link_libraries(lockon-sim PRIVATE lockon_bake lockon_content)
target_include_directories(lockon-sim PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common/base/include>)
