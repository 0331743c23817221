lockon_test(session lockon_replication lockon_content lockon_feed)
target_include_directories(test_session PRIVATE "${PROJECT_SOURCE_DIR}/server/content")
