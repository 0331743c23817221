lockon_test(common lockon_common)
