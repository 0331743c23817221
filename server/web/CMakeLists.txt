lockon_module(web POSIX
              PUBLIC lockon_feed
              PRIVATE lockon_os PkgConfig::jansson PkgConfig::websockets Threads::Threads)

set(overlay "${PROJECT_SOURCE_DIR}/client/overlay/page")
file(GLOB_RECURSE overlay_files CONFIGURE_DEPENDS RELATIVE "${overlay}"
     "${overlay}/*.html" "${overlay}/*.css" "${overlay}/*.js" "${overlay}/*.svg")
lockon_embed(lockon_web overlay_files "${overlay}" ${overlay_files})
