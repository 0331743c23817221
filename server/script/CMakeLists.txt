lockon_module(script POSIX
  PUBLIC lockon_content
  PRIVATE lockon_feed lockon_os PkgConfig::lua)
