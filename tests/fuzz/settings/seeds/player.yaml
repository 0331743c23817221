#play# Mine
version: 1
mouseAssist: 25%
gamepadHardLock: hold # thumb
mute: on
class: "scout"
