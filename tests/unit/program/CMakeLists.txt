lockon_test(program lockon_os)
