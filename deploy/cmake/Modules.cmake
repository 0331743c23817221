# How a directory becomes a target.

# lockon_module(<name> [IN <directory>] [POSIX] [SOURCES ...] [PUBLIC ...] [PRIVATE ...])
#
# Makes the static library lockon_<name>, by default from every C file in the directory and below.
# Only the headers under its include/ are visible, and only to the targets that link it, so an
# include against the direction of dependencies does not compile. Without POSIX the module sees
# standard C alone, which keeps it portable.
function(lockon_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "POSIX" "IN" "SOURCES;PUBLIC;PRIVATE")
  get_filename_component(directory "./${arg_IN}" ABSOLUTE)
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS "${directory}/*.c")
  endif()
  add_library(lockon_${name} STATIC ${arg_SOURCES})
  target_include_directories(lockon_${name} PUBLIC "${directory}/include" PRIVATE "${directory}")
  target_link_libraries(lockon_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  if(arg_POSIX)
    target_compile_definitions(lockon_${name} PRIVATE _GNU_SOURCE)
  endif()
endfunction()

# lockon_library(<name> SOURCES ... LINK ...)
#
# Makes the shared library lockon-<name>, which games know as lockon::<name>. Of all that it links,
# only what is marked LOCKON_API is exported, and a game sees no header but the public ones.
function(lockon_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  set(target lockon-${name})
  add_library(${target} SHARED ${arg_SOURCES})
  add_library(lockon::${name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE ${arg_LINK})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})

  set(public "${CMAKE_CURRENT_BINARY_DIR}/public")
  file(MAKE_DIRECTORY "${public}/lockon")
  file(GLOB headers CONFIGURE_DEPENDS
       include/lockon/*.h "${PROJECT_SOURCE_DIR}/common/base/include/lockon/*.h")
  foreach(header ${headers})
    cmake_path(GET header FILENAME file)
    file(CREATE_LINK "${header}" "${public}/lockon/${file}" SYMBOLIC COPY_ON_ERROR)
  endforeach()
  target_include_directories(${target} PRIVATE include INTERFACE "$<BUILD_INTERFACE:${public}>")

  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
    target_link_options(${target} PRIVATE "LINKER:--output-def,${PROJECT_BINARY_DIR}/${target}.def")
  else()
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
  endif()
  if(LOCKON_BUNDLE)
    target_link_options(${target} PRIVATE -static-libgcc -static-libstdc++ LINKER:--gc-sections)
  endif()
  if(LOCKON_BUNDLE AND NOT WIN32)
    # A game may bring its own copy of a bundled library, and neither must see the other's.
    target_link_options(${target} PRIVATE LINKER:--no-undefined
                        "LINKER:--version-script=${PROJECT_SOURCE_DIR}/deploy/cmake/exports.map")
  endif()
endfunction()

# lockon_program(<name> SOURCES ... LINK ...) makes bin/<name>.
function(lockon_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
endfunction()

# lockon_embed(<target> <symbol> <directory> <file>...)
#
# Compiles the files, named relative to the directory, into the target as
# `const embedded_file <symbol>[]` (see base/embedded.h).
function(lockon_embed target symbol directory)
  get_filename_component(directory "${directory}" ABSOLUTE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
  set(script "${PROJECT_SOURCE_DIR}/deploy/cmake/Embed.cmake")
  list(TRANSFORM ARGN PREPEND "${directory}/" OUTPUT_VARIABLE paths)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} "-DOUTPUT=${output}" "-DSYMBOL=${symbol}" "-DDIRECTORY=${directory}"
            "-DFILES=${ARGN}" -P "${script}"
    DEPENDS ${paths} "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
