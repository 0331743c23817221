lockon_module(replay POSIX
  PUBLIC lockon_feed
  PRIVATE lockon_content lockon_os PkgConfig::zstd)
