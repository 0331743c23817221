# The report knows nothing of bots or of the network.
lockon_module(report IN report POSIX PUBLIC lockon_math PRIVATE PkgConfig::jansson)
lockon_embed(lockon_report report_page report report.html)

pkg_check_modules(uring REQUIRED IMPORTED_TARGET liburing)

lockon_module(bots IN swarm POSIX
  PUBLIC lockon_report lockon_wire lockon_transport
  PRIVATE lockon_bake lockon_brain lockon_os lockon_sdk PkgConfig::uring)
