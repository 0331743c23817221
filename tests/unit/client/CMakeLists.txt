lockon_test(client lockon_sdk)
target_include_directories(test_client PRIVATE "${PROJECT_SOURCE_DIR}/client/sdk")
