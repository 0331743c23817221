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

# lockon_fuzzer(<name> <library>... [WRAP <function>...]) makes fuzz_<name> from the C files of the
# calling directory, whose __wrap_<function> then takes the project's calls of each such function.
# Other presets compile it without linking, so that it is linted and cannot rot.
add_custom_target(fuzzers)
add_library(lockon_fuzz OBJECT fuzz/fuzz.c)
target_include_directories(lockon_fuzz PUBLIC fuzz)
target_link_libraries(lockon_fuzz PUBLIC lockon_math)
target_compile_options(lockon_fuzz PRIVATE -O2 -fno-sanitize=all -Wno-missing-prototypes)
foreach(comparison cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 switch)
  target_link_options(lockon_fuzz INTERFACE LINKER:--wrap=__sanitizer_cov_trace_${comparison})
endforeach()
function(lockon_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" WRAP)
  list(TRANSFORM arg_WRAP PREPEND LINKER:--wrap=)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  if(LOCKON_FUZZ)
    add_executable(fuzz_${name} ${sources})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer ${arg_WRAP})
    add_dependencies(fuzzers fuzz_${name})
  else()
    add_library(fuzz_${name} OBJECT ${sources})
  endif()
  target_compile_options(fuzz_${name} PRIVATE -Wno-missing-prototypes) # libFuzzer's entry point
  target_link_libraries(fuzz_${name} PRIVATE lockon_fuzz ${arg_UNPARSED_ARGUMENTS})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt bench/*/CMakeLists.txt
     fuzz/*/CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(directory "${list}" DIRECTORY)
  add_subdirectory("${directory}")
endforeach()
