lockon_test(transport lockon_transport lockon_math PkgConfig::enet)
target_include_directories(test_transport PRIVATE "${PROJECT_SOURCE_DIR}/proto/transport")
