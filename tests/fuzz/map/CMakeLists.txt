lockon_fuzzer(map lockon_common)
