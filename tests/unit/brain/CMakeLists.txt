lockon_test(brain lockon_bake lockon_content lockon_sim)
target_sources(test_brain PRIVATE ../weapons/range.c)
target_include_directories(test_brain PRIVATE ../weapons)
