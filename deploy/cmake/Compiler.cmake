# Language level, warnings and code generation, the same for every target.

# Inside a game's project, these are the game's to choose.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
else()
  # Its options for its own code, such as -Werror or -ffast-math, do not suit ours.
  set_directory_properties(PROPERTIES COMPILE_OPTIONS "" INCLUDE_DIRECTORIES "")
  set(CMAKE_UNITY_BUILD OFF)
  add_compile_options(-fno-fast-math)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_definitions(LOCKON_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wno-format-nonliteral
                    -Wfloat-conversion -Wundef
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Messages and names are cut to their buffers on purpose.
  add_compile_options(-Wno-format-truncation)
endif()
if(LOCKON_WERROR)
  add_compile_options(-Werror)
endif()

# The simulation is bit-identical on every compiler and processor only while no multiply and add
# are fused. The other two flags let square roots and selects vectorise; neither changes a result.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)

if(WIN32)
  # The first has LOCKON_API export, and the second brings a printf that knows C99. gcc for Windows
  # does not align the stack for the AVX registers that it spills.
  add_compile_definitions(LOCKON_BUILDING_DLL __USE_MINGW_ANSI_STDIO=1 LOCKON_NO_AVX2
                          WIN32_LEAN_AND_MEAN)
  add_compile_options(-Wno-float-conversion) # which mingw's isfinite sets off
  add_link_options(-static) # so that none of gcc's own DLLs is needed
endif()
if(LOCKON_BUNDLE)
  add_compile_options(-ffunction-sections -fdata-sections
                      "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
endif()

if(LOCKON_SANITIZE)
  add_compile_options(-fsanitize=${LOCKON_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LOCKON_SANITIZE})
endif()
if(LOCKON_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# The hot paths cross many small files, so the programs are optimised as a whole. Objects hold
# ordinary code as well, which the tests and libraries link without the wait.
if(LOCKON_LTO AND LOCKON_PARTS STREQUAL "all" AND CMAKE_BUILD_TYPE STREQUAL "Release"
   AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  include(CheckIPOSupported)
  check_ipo_supported(RESULT lockon_whole_programs LANGUAGES C)
endif()
if(lockon_whole_programs)
  add_compile_options(-flto -ffat-lto-objects)
  add_link_options("$<IF:$<BOOL:$<TARGET_PROPERTY:LOCKON_WHOLE_PROGRAM>>,-flto=auto,-fno-lto>")
endif()
