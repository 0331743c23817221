#play{mute, class: }
