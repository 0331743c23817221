cmake_minimum_required(VERSION 3.22)
set(game_version "${CMAKE_PROJECT_VERSION}")
project(lockon VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Authoritative multiplayer targeting server")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT game_version)
  # CMake would give our version to a game that has none, and so to its packages.
  foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

option(LOCKON_TESTS "Build the tests, benchmarks and fuzz targets" OFF)
option(LOCKON_WERROR "Treat warnings as errors" OFF)
option(LOCKON_FUZZ "Instrument for libFuzzer (clang only)" OFF)
option(LOCKON_LTO "Optimise lockond and lockon at link time (gcc, Release)" ON)
set(LOCKON_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")
set(LOCKON_BUNDLE "" CACHE PATH "Sources of the dependencies, to compile into the libraries")
option(LOCKON_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

# A game that adds this directory to its own project wants the client's library, and no more.
if(PROJECT_IS_TOP_LEVEL)
  set(default_parts all)
else()
  set(default_parts client)
endif()
set(LOCKON_PARTS ${default_parts} CACHE STRING "What to build: client, libraries or all")

# In dependency order: a module links only to those above it.
if(LOCKON_PARTS STREQUAL "client")
  set(modules common proto client/sdk)
elseif(LOCKON_PARTS STREQUAL "libraries")
  set(modules common proto server/sim server/content server/embed client/sdk)
elseif(LOCKON_PARTS STREQUAL "all")
  set(modules
      common proto
      server/sim server/content server/embed server/feed server/connection
      server/replication server/replay server/script
      server/arena server/web server/daemon server/lab
      client/sdk client/bots client/cli client/play)
else()
  message(FATAL_ERROR "LOCKON_PARTS is '${LOCKON_PARTS}', and must be client, libraries or all")
endif()
if(MSVC OR (WIN32 AND LOCKON_PARTS STREQUAL "all"))
  message(FATAL_ERROR "For Windows, take the libraries from the SDK archive: see docs/sdk.md")
elseif(LOCKON_TESTS AND NOT LOCKON_PARTS STREQUAL "all")
  message(FATAL_ERROR "LOCKON_TESTS needs LOCKON_PARTS=all")
elseif(LOCKON_BUNDLE AND LOCKON_PARTS STREQUAL "all")
  message(FATAL_ERROR "LOCKON_BUNDLE needs LOCKON_PARTS=client or libraries")
endif()
if(NOT LOCKON_PARTS STREQUAL "client")
  enable_language(CXX) # for Recast
endif()

include(deploy/cmake/Compiler.cmake)
include(deploy/cmake/Dependencies.cmake)
include(deploy/cmake/Modules.cmake)

foreach(module ${modules})
  add_subdirectory(${module})
endforeach()

if(LOCKON_INSTALL)
  include(GNUInstallDirs)
  include(deploy/cmake/InstallLibraries.cmake)
endif()
if(LOCKON_INSTALL AND LOCKON_PARTS STREQUAL "all")
  include(deploy/cmake/Install.cmake)
  include(deploy/cmake/Packaging.cmake)
endif()

if(LOCKON_TESTS)
  enable_testing()
  add_subdirectory(tests)
elseif(LOCKON_BUNDLE AND TARGET lockon_sim)
  add_subdirectory(tests/pinned EXCLUDE_FROM_ALL) # to check the SDK's own objects against the hash
endif()
