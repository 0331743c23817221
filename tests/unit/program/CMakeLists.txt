lockon_test(program lockon_program)
