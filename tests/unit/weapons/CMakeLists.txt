lockon_test(weapons lockon_bake lockon_content lockon_sim)
target_include_directories(test_weapons PRIVATE "${PROJECT_SOURCE_DIR}/server/sim")
