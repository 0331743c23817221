# Proves that the sanitizer run can fail: each of these tests must.
if(LOCKON_SANITIZE MATCHES "address")
  add_executable(canary canary.c)
  target_link_libraries(canary PRIVATE PkgConfig::criterion)
  target_compile_options(canary PRIVATE -Wno-missing-prototypes)
  foreach(fault leak overflow)
    add_test(NAME sanitizers_catch_${fault} COMMAND canary --filter canary/${fault})
    set_tests_properties(sanitizers_catch_${fault}
                         PROPERTIES WILL_FAIL ON ENVIRONMENT "${sanitizer_environment}")
  endforeach()
endif()
