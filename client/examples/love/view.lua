-- Draws the arena from above, round the player.
local utf8 = require("utf8")

local g = love.graphics

local WHITE, GREY, PANEL = {0.95, 0.97, 1}, {0.62, 0.68, 0.77}, {0.035, 0.05, 0.08}
local FRIEND, FOE, GOLD = {0.28, 0.68, 1}, {1, 0.47, 0.2}, {1, 0.83, 0.3}
local GREEN, RED = {0.36, 0.9, 0.62}, {1, 0.27, 0.32}
local HOMING, LOST, LOCKED = 1, 2, 2
local VIEW_HEIGHT_M = 36
local HELP = "WASD move    Mouse aim    Right button lock    Left button fire    Wheel switch    "
    .. "1-9 weapon    Shift dodge"

local view = {}
local small, large
local centre_x, centre_z, scale = 0, 0, 1

function view.load()
    small, large = g.newFont(13), g.newFont(22)
    g.setBackgroundColor(0.06, 0.08, 0.12)
end

local function paint(colour, opacity)
    g.setColor(colour[1], colour[2], colour[3], opacity or 1)
end

-- Centred on x. LÖVE raises an error on text that is not UTF-8.
local function label(text, font, x, y, width)
    g.setFont(font)
    text = utf8.len(text) and text:gsub("%c", " ") or "?"
    g.printf(text, math.floor(x - width / 2), math.floor(y), width, "center")
end

local function bar(x, y, width, height, share, colour)
    paint(PANEL, 0.8)
    g.rectangle("fill", x, y, width, height, 2)
    paint(colour)
    if share > 0 then g.rectangle("fill", x, y, width * math.min(share, 1), height, 2) end
end

local function on_screen(x, z)
    return g.getWidth() / 2 + (x - centre_x) * scale, g.getHeight() / 2 + (z - centre_z) * scale
end

local function draw_ground(world)
    local left, top = on_screen(0, 0)
    paint(WHITE)
    if world.level then g.draw(world.level, left, top, 0, scale) end
    paint(WHITE, 0.04)
    g.setLineWidth(1)
    local step = 4 * scale
    for x = left % step, g.getWidth(), step do g.line(x, 0, x, g.getHeight()) end
    for y = top % step, g.getHeight(), step do g.line(0, y, g.getWidth(), y) end
end

local function draw_cone(world, yaw)
    local own, x, y = world.own[0], g.getWidth() / 2, g.getHeight() / 2
    local range_m = world.profiles[own.profile + 1][4]
    paint(FRIEND, 0.08)
    g.arc("fill", x, y, range_m * scale, yaw - own.cone / 2, yaw + own.cone / 2, 48)
end

local function draw_actor(world, actor, me)
    local x, y = on_screen(world:position(actor))
    local radius = math.max(actor.radius * scale, 4) * 1.3
    local colour = (actor == me or (actor.team ~= 0 and actor.team == me.team)) and FRIEND or FOE
    paint(colour)
    g.circle("fill", x, y, radius, 24)
    paint(actor == me and WHITE or PANEL)
    g.setLineWidth(2)
    g.circle("line", x, y, radius, 24)
    paint(WHITE)
    local nose = 1.7 * radius
    g.line(x, y, x + nose * math.cos(actor.facing), y + nose * math.sin(actor.facing))
    if actor == me then return end
    bar(x - 16, y - radius - 20, 32, 4, actor.health / actor.full_health, colour)
    paint(GREY)
    label(world.names[actor.player_id] or "", small, x, y - radius - 38, 600)
end

local function draw_lock(world, me, target)
    local x, y = on_screen(world:position(target))
    local progress = me.lock_phase == LOCKED and 1 or me.lock_progress
    local radius = 1.3 * target.radius * scale + 9 + 18 * (1 - progress)
    paint(GOLD, 0.3)
    g.setLineWidth(1)
    g.line(g.getWidth() / 2, g.getHeight() / 2, x, y)
    paint(progress == 1 and GOLD or WHITE)
    g.setLineWidth(3)
    for quarter = 0, 3 do
        local from = (quarter + progress) * math.pi / 2 + 0.3
        g.arc("line", "open", x, y, radius, from, from + math.pi / 2 - 0.6, 8)
    end
end

local function draw_projectile(world, p, me)
    local x, y = on_screen(world:position(p))
    local colour = p.phase == LOST and GREY or p.phase ~= HOMING and WHITE
        or p.target_id == me.id and RED or GOLD
    local opacity = math.min(2 * p.life_ticks / world.tick_rate, 1)
    paint(colour, 0.4 * opacity)
    g.setLineWidth(3)
    g.line(x, y, x - 0.05 * p.vx * scale, y - 0.05 * p.vz * scale)
    paint(colour, opacity)
    g.circle("fill", x, y, 4, 12)
end

local function draw_news(world, me)
    local now, middle = love.timer.getTime(), g.getWidth() / 2
    for _, hit in ipairs(world.hits) do
        local x, y = on_screen(hit.x, hit.z)
        paint(GOLD, 2 - 2 * (now - hit.time))
        label(("%.0f"):format(hit.amount), large, x + 44, y - 12 - 30 * (now - hit.time), 100)
    end
    if world.notice then
        paint(WHITE, 3 - 2 * (now - world.notice.time))
        label(world.notice.text, small, middle, g.getHeight() / 2 + 40, 400)
    end
    paint(RED)
    local warning = not world.is_alive(me) and "Eliminated"
        or world.own[0].locked_by > 0 and "ENEMY LOCK"
    if warning then label(warning, large, middle, 56, 400) end
end

local function draw_panels(world, me, slot_in_hand)
    local width, height = g.getDimensions()
    paint(PANEL, 0.85)
    g.rectangle("fill", 0, 0, width, 44)
    g.rectangle("fill", 0, height - 64, width, 64)
    bar(16, 17, 180, 10, me.health / me.full_health, GREEN)
    paint(WHITE)
    label(("%.0f"):format(math.max(me.health, 0) * 10 ^ me.health_exponent), small, 218, 14, 60)
    for i, team in ipairs(world.teams) do
        paint(team[1] == me.team and FRIEND or FOE)
        local side = team[1] == me.team and "you" or "them"
        local x = width / 2 + 130 * (i - #world.teams / 2 - 0.5)
        label(("%s %d"):format(side, team[3] or 0), large, x, 9, 130)
    end
    for index, slot in pairs(world.loadout) do
        local x = width / 2 + 130 * (index - #world.loadout / 2)
        local ammo = slot.magazine >= 0 and (" (%d)"):format(slot.magazine) or ""
        local name = world.weapons[slot.weapon + 1][1]
        local waiting = slot.cooldown_ticks + slot.reload_ticks > 0
        paint(index == slot_in_hand and FRIEND or WHITE, waiting and 0.4 or 1)
        label(("%d %s%s"):format(index + 1, name, ammo), small, x, height - 54, 300)
    end
    paint(GREY)
    label(HELP, small, width / 2, height - 27, width)
end

function view.draw_arena(world, me, yaw, slot_in_hand)
    centre_x, centre_z = world:position(me)
    scale = g.getHeight() / VIEW_HEIGHT_M
    draw_ground(world)
    draw_cone(world, yaw)
    local target = world:actor(me.target_id)
    if target then draw_lock(world, me, target) end
    for _, actor in pairs(world.actors) do
        if world.is_alive(actor) then draw_actor(world, actor, me) end
    end
    for _, projectile in pairs(world.projectiles) do draw_projectile(world, projectile, me) end
    draw_news(world, me)
    draw_panels(world, me, slot_in_hand)
end

function view.draw_message(title, detail, hint)
    local x, y = g.getWidth() / 2, g.getHeight() / 2
    paint(WHITE)
    label(title, large, x, y - 70, 2 * x)
    paint(hint and GOLD or GREY)
    label(detail, large, x, y - 20, 1.6 * x)
    paint(GREY)
    label(hint or "", small, x, y + 90, 2 * x)
end

return view
