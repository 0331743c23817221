lockon_module(bots POSIX
  SOURCES
    bot.c brain.c histogram.c ledger.c line.c parts.c plan.c report.c report_html.c report_json.c
    search.c summary.c swarm.c
  PUBLIC lockon_wire lockon_transport
  PRIVATE lockon_os lockon_sdk PkgConfig::jansson)
lockon_embed(lockon_bots report_page . report.html)
