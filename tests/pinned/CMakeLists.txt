# The match of tests/determinism, as this preset builds it.
add_executable(pinned_freeze freeze.c)
target_link_libraries(pinned_freeze PRIVATE lockon_bake lockon_content lockon_os)
add_executable(pinned_play play.c coverage.c)
target_link_libraries(pinned_play PRIVATE lockon_sim)

set(frozen "${CMAKE_CURRENT_BINARY_DIR}/match.bin")
add_custom_command(
  OUTPUT "${frozen}"
  COMMAND pinned_freeze "${CMAKE_CURRENT_SOURCE_DIR}/match.yaml" "${frozen}"
  DEPENDS pinned_freeze match.yaml
  VERBATIM)
add_custom_target(pinned ALL DEPENDS pinned_play "${frozen}")

add_test(NAME pinned
  COMMAND sh -c "\"$0\" \"$1\" \"$2\" | diff - \"$3\"" $<TARGET_FILE:pinned_play> "${frozen}"
          "${CMAKE_CURRENT_SOURCE_DIR}/navigation.bin" "${CMAKE_CURRENT_SOURCE_DIR}/hash.txt")
set_tests_properties(pinned PROPERTIES TIMEOUT 300 ENVIRONMENT "${sanitizer_environment}")
