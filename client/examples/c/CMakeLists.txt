# Builds the examples against the installed libraries:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(lockon-examples LANGUAGES C)

find_package(lockon REQUIRED)

add_executable(client client.c)
target_link_libraries(client PRIVATE lockon::client m)

add_executable(sim sim.c)
target_link_libraries(sim PRIVATE lockon::sim)
