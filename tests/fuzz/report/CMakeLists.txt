lockon_fuzzer(report lockon_bots)
