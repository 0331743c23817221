if(TARGET lockon_play)
  lockon_test(play lockon_play)
endif()
