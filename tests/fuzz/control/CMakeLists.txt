lockon_fuzzer(control lockon_daemon)
