lockon_fuzzer(seal lockon_proto)
