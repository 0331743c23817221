lockon_test(script lockon_bake lockon_script)
target_sources(test_script PRIVATE ../weapons/range.c)
