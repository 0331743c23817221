lockon_test(netsim netsim_rig)
# validator.c reaches into a client to damage it.
target_include_directories(test_netsim PRIVATE "${PROJECT_SOURCE_DIR}/client/sdk")
