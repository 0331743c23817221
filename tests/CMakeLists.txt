set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
add_compile_definitions(_GNU_SOURCE LOCKON_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Without these, Criterion exits 0 after a leak or undefined behaviour.
set(sanitizer_environment ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=halt_on_error=1)

# lockon_test(<name> <library>...) makes one Criterion program, test_<name>, from the C files of the
# calling directory.
function(lockon_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE ${ARGN} PkgConfig::criterion)
  target_compile_options(test_${name} PRIVATE -Wno-missing-prototypes) # Criterion's macros
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${sanitizer_environment}")
endfunction()

# lockon_bench(<name> SOURCES ... LINK ...) makes bench_<name>, which no test runs.
function(lockon_bench name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(bench_${name} ${arg_SOURCES})
  target_link_libraries(bench_${name} PRIVATE ${arg_LINK})
endfunction()

# lockon_fuzzer(<name> <library>...) makes fuzz_<name> from the C files of the calling directory.
# Other presets compile it without linking, so that it is linted and cannot rot.
add_custom_target(fuzzers)
function(lockon_fuzzer name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  if(LOCKON_FUZZ)
    add_executable(fuzz_${name} ${sources})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
  else()
    add_library(fuzz_${name} OBJECT ${sources})
  endif()
  target_compile_options(fuzz_${name} PRIVATE -Wno-missing-prototypes) # libFuzzer's entry point
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt bench/*/CMakeLists.txt
     fuzz/*/CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(directory "${list}" DIRECTORY)
  add_subdirectory("${directory}")
endforeach()
