lockon_fuzzer(secrets lockon_proto)
