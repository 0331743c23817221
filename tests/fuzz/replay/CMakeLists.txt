lockon_fuzzer(replay lockon_replay PkgConfig::zstd)
