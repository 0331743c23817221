cmake_minimum_required(VERSION 3.22)
project(lockon VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Authoritative multiplayer targeting server")

option(LOCKON_TESTS "Build the tests, benchmarks and fuzz targets" OFF)
option(LOCKON_WERROR "Treat warnings as errors" OFF)
option(LOCKON_FUZZ "Instrument for libFuzzer (clang only)" OFF)
option(LOCKON_LTO "Optimise lockond and lockon at link time (gcc, Release)" ON)
set(LOCKON_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(GNUInstallDirs)
include(deploy/cmake/Compiler.cmake)
include(deploy/cmake/Dependencies.cmake)
include(deploy/cmake/Modules.cmake)

# In dependency order: a module links only to those above it.
foreach(module
        common proto
        server/sim server/content server/embed server/feed server/connection
        server/replication server/replay server/script
        server/arena server/web server/daemon server/lab
        client/sdk client/bots client/cli client/play)
  add_subdirectory(${module})
endforeach()

include(deploy/cmake/Install.cmake)
include(deploy/cmake/Packaging.cmake)

if(LOCKON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
