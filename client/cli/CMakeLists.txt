lockon_program(lockon
  SOURCES
    main.c
    ticket.c
  LINK
    lockon_program
    lockon_proto)
