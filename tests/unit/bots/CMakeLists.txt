lockon_test(bots lockon_bots)
target_include_directories(test_bots PRIVATE "${PROJECT_SOURCE_DIR}/client/bots/swarm")
