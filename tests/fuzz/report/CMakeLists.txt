lockon_fuzzer(report lockon_report)
