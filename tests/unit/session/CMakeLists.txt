lockon_test(session lockon_replication lockon_content lockon_feed)
target_include_directories(test_session PRIVATE "${PROJECT_SOURCE_DIR}/server/content")

add_test(NAME session_plain COMMAND test_session)
set_tests_properties(session_plain PROPERTIES
  TIMEOUT 300 ENVIRONMENT "LOCKON_TEST_PLAIN=1;${sanitizer_environment}")
