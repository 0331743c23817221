lockon_test(geometry lockon_common)
