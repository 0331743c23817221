lockon_program(lockon
  SOURCES
    bots.c
    bots_flags.c
    ctl.c
    ctl_print.c
    main.c
    pose_input.c
    spectate.c
    ticket.c
  LINK
    lockon_bots
    lockon_os
    lockon_wire
    lockon_sdk
    PkgConfig::jansson)
set_target_properties(lockon PROPERTIES LOCKON_WHOLE_PROGRAM ON)
