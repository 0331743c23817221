lockon_test(targeting lockon_bake lockon_content lockon_sim)
target_sources(test_targeting PRIVATE ../weapons/range.c)
