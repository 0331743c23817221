lockon_fuzzer(compact lockon_wire)
