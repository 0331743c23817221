# The measurements, as a library for the tests and benchmarks.
lockon_module(lab POSIX
  SOURCES
    duel.c
    escape.c
    grid.c
    load.c
    memory_file.c
    parallel.c
    playback.c
    plot/charts.c
    plot/labels.c
    plot/paths.c
    plot/results.c
    plot/svg.c
    plot/tracks.c
    plot/view.c
    progress.c
    route.c
    scenario.c
    series.c
    skirmish.c
    trials.c
    weapon_sheet.c
  PUBLIC lockon_content lockon_os
  PRIVATE Threads::Threads PkgConfig::jansson)
target_include_directories(lockon_lab PUBLIC .)

lockon_program(lockon-lab
  SOURCES
    dodge.c
    encounter.c
    json_out.c
    main.c
    map.c
    plot/plot.c
    replay.c
    replay_explain.c
    replay_serve.c
    replay_summary.c
    run.c
    settings_verb.c
    sheet.c
    sweep.c
    sweep_report.c
  LINK lockon_lab lockon_feed lockon_manual lockon_replay lockon_web PkgConfig::jansson)

if(assimp_FOUND)
  target_sources(lockon-lab PRIVATE model_map.c model_names.c model_obj.c model_read.c)
  target_link_libraries(lockon-lab PRIVATE PkgConfig::assimp)
  target_compile_definitions(lockon-lab PRIVATE LOCKON_HAS_ASSIMP)
endif()
