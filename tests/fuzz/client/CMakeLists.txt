lockon_fuzzer(client lockon_sdk)
