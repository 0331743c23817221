lockon_program(lockon
  SOURCES
    main.c
  LINK
    lockon_program)
