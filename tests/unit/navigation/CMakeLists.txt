lockon_test(navigation lockon_bake lockon_os)
