lockon_fuzzer(settings lockon_lab)
