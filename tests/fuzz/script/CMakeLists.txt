lockon_fuzzer(script lockon_script lockon_feed PkgConfig::lua)
target_include_directories(fuzz_script PRIVATE "${PROJECT_SOURCE_DIR}/server/script")
lockon_embed(fuzz_script driver_files . driver.lua)
