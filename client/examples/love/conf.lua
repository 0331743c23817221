function love.conf(t)
    t.version = "11.4"
    t.window.title = "Lockon in LÖVE"
    t.window.width, t.window.height = 1120, 700
    t.window.resizable = true
    t.modules.audio, t.modules.sound, t.modules.physics = false, false, false
end
