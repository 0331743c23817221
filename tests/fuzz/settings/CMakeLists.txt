lockon_fuzzer(settings lockon_lab PkgConfig::yaml WRAP file_read file_replace)

# Not lockon_play, which is only built where there is SDL.
set(play "${PROJECT_SOURCE_DIR}/client/play/game")
target_sources(fuzz_settings PRIVATE ${play}/settings.c ${play}/settings_file.c ${play}/settings_keys.c)
