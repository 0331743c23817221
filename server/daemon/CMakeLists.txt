lockon_module(daemon POSIX
  SOURCES
    agones.c
    ban_file.c
    banning.c
    book.c
    chores.c
    config.c
    control_socket.c
    courier.c
    fleet.c
    gate.c
    http_client.c
    leftovers.c
    log.c
    map_library.c
    metrics.c
    monitor.c
    pacer.c
    process.c
    reload.c
    reporting.c
    request.c
    result_json.c
    result_store.c
    rollover.c
    secret_watch.c
    service.c
    spool.c
    stage_maker.c
    status_json.c
    systemd.c
    ticking.c
    verbs.c
    worker.c
  PUBLIC
    lockon_arena lockon_content lockon_os lockon_replay lockon_transport lockon_web
    PkgConfig::jansson PkgConfig::uv Threads::Threads
  PRIVATE PkgConfig::sodium ${CMAKE_DL_LIBS})

# libcurl is loaded when it is first needed (see http_client.h), so only its headers are used here.
target_include_directories(lockon_daemon PRIVATE ${curl_INCLUDE_DIRS})

lockon_program(lockond SOURCES main.c LINK lockon_daemon lockon_manual)
set_target_properties(lockond PROPERTIES LOCKON_WHOLE_PROGRAM ON)
