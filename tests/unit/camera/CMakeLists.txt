lockon_test(camera lockon_sdk)
target_sources(test_camera PRIVATE ../geometry/levels.c)
