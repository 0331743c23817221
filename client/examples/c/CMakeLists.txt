# Builds the examples against the unpacked SDK or the installed libraries:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(lockon-examples LANGUAGES C)

find_package(lockon REQUIRED)

foreach(name client sim)
  if(NOT TARGET lockon::${name})
    continue() # a build of the client alone has no lockon::sim
  endif()
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE lockon::${name})
  if(WIN32)
    # Windows looks for a DLL beside the program.
    add_custom_command(TARGET ${name} POST_BUILD
      COMMAND ${CMAKE_COMMAND} -E copy_if_different
              $<TARGET_FILE:lockon::${name}> $<TARGET_FILE_DIR:${name}>
      VERBATIM)
  else()
    target_link_libraries(${name} PRIVATE m)
  endif()
endforeach()
