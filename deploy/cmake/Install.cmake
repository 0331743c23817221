# What `cmake --install` lays down besides the libraries. Each component is one package.

# ---- The server's service files

install(PROGRAMS deploy/lockon-host TYPE BIN COMPONENT server)
install(FILES deploy/lockond.yaml DESTINATION "${CMAKE_INSTALL_DATADIR}/lockon" COMPONENT server)
install(DIRECTORY server/modes DESTINATION "${CMAKE_INSTALL_DATADIR}/lockon" COMPONENT server)
install(FILES deploy/systemd/00-lockon.conf DESTINATION lib/sysctl.d COMPONENT server)
# The unit names the programs by their full path, which only the install knows.
install(CODE "
  set(bindir \"${CMAKE_INSTALL_BINDIR}\")
  cmake_path(ABSOLUTE_PATH bindir BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
  string(REPLACE \" \" [[\\x20]] bindir \"\${bindir}\")
  configure_file(\"${PROJECT_SOURCE_DIR}/deploy/systemd/lockond@.service.in\"
                 \"${PROJECT_BINARY_DIR}/lockond@.service\" @ONLY)" COMPONENT server)
install(FILES "${PROJECT_BINARY_DIR}/lockond@.service" DESTINATION lib/systemd/system
        COMPONENT server)
# Laid out as in the source tree, so that the manual's links hold.
install(DIRECTORY docs TYPE DOC COMPONENT server PATTERN examples EXCLUDE)
install(DIRECTORY deploy/agones deploy/monitoring DESTINATION "${CMAKE_INSTALL_DOCDIR}/deploy"
        COMPONENT server)
install(DIRECTORY docs/examples DESTINATION "${CMAKE_INSTALL_DOCDIR}/docs" COMPONENT lab)

# ---- Manual pages, from each program's --help

find_program(HELP2MAN help2man)
function(lockon_install_manual program component)
  if(HELP2MAN AND NOT CMAKE_CROSSCOMPILING)
    set(pages "${PROJECT_BINARY_DIR}/man/${component}")
    install(CODE "
      set(ENV{PATH} \"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:\$ENV{PATH}\")
      execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/deploy/manpages\" \"${program}\" \"${pages}\"
                      COMMAND_ERROR_IS_FATAL ANY)" COMPONENT ${component})
    install(DIRECTORY "${pages}/" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
  endif()
endfunction()

function(lockon_install_program name component)
  if(TARGET ${name})
    install(TARGETS ${name} RUNTIME COMPONENT ${component})
    lockon_install_manual("$<TARGET_FILE:${name}>" ${component})
  endif()
endfunction()

lockon_install_program(lockond server)
lockon_install_program(lockon server)
lockon_install_manual("${PROJECT_SOURCE_DIR}/deploy/lockon-host" server)
lockon_install_program(lockon-lab lab)
lockon_install_program(lockon-play play)
