-- From mouse and keyboard to one input a tick: "Input" in docs/protocol.md.
local bit = require("bit")

local ATTACK, LOCK, UNLOCK, CYCLE_LEFT, CYCLE_RIGHT = 1, 2, 4, 8, 16
local JUMP, DODGE, PARRY, RELOAD, READY = 32, 64, 128, 8192, 16384
local KEYS = {space = JUMP, lshift = DODGE, f = PARRY, r = RELOAD, ["return"] = READY}
local LOCKED, MAX_INPUTS = 2, 8

local Controls = {}
Controls.__index = Controls

function Controls.new(world)
    local self = {world = world, pressed = 0, slot = 0, number = 0, attack_number = 0}
    self.unreceived = {}
    return setmetatable(self, Controls)
end

function Controls:press(button)
    self.pressed = bit.bor(self.pressed, button)
end

function Controls:key(code)
    self:press(KEYS[code] or 0)
    local slot = code:match("^[1-9]$") and tonumber(code) - 1
    if self.world.loadout[slot] then self.slot = slot end
end

function Controls:click(button)
    local me = self.world:me()
    if button == 1 then self:press(ATTACK) end
    if button == 2 then self:press(me and me.target_id ~= 0 and UNLOCK or LOCK) end
end

function Controls:wheel(up)
    if up ~= 0 then self:press(up > 0 and CYCLE_LEFT or CYCLE_RIGHT) end
end

-- In radians. The player is in the middle of the window, with +X to the right and +Z down.
function Controls.yaw()
    local x, y = love.mouse.getPosition()
    return math.atan2(y - love.graphics.getHeight() / 2, x - love.graphics.getWidth() / 2)
end

local function axis(less, more)
    local down = love.keyboard.isScancodeDown
    return (down(more) and 100 or 0) - (down(less) and 100 or 0)
end

local function hundredths(radians)
    return math.floor(math.deg(radians) * 100 + 0.5)
end

local function pitch_to(me, target)
    local level_m = math.sqrt((target.x - me.x) ^ 2 + (target.z - me.z) ^ 2)
    return math.atan2(target.y - me.y - me.eye, level_m)
end

-- A held button fires again once the server's answer to the last attack is in, and it is ready.
function Controls:fires_again(me)
    local world, slot = self.world, self.world.loadout[self.slot]
    local answered = self.number - self.attack_number > world.tick_rate / 8
    if not (love.mouse.isDown(1) and slot and answered) then return false end
    local needs_lock = world.weapons[slot.weapon + 1][3] ~= 0
    return slot.cooldown_ticks + slot.reload_ticks + world.own[0].busy_ticks == 0
        and (me.lock_phase == LOCKED or not needs_lock)
end

function Controls:read()
    local world, me = self.world, self.world:me()
    local target = me and world:actor(me.target_id)
    if me and self:fires_again(me) then self:press(ATTACK) end
    local held = love.mouse.isDown(1) and ATTACK or 0
    local input = {held, self.pressed, axis("a", "d"), axis("w", "s"), hundredths(Controls.yaw()),
                   target and hundredths(pitch_to(me, target)) or 0, self.slot, 0, 0, 0, 0, 0}
    if me and bit.band(self.pressed, ATTACK) ~= 0 then
        -- The claim: the lock as the newest snapshot has it, which is also what is drawn.
        table.insert(input, {me.target_id, me.switch_seq, world.tick, world.tick, 0})
        self.attack_number = self.number
    end
    self.pressed = 0
    return input
end

-- Takes one more input. Returns its number, and all that the server has yet to report.
function Controls:step()
    self.number = self.number + 1
    table.insert(self.unreceived, self:read())
    local wanted = math.max(1, math.min(self.number - self.world.inputs_received, MAX_INPUTS))
    while #self.unreceived > wanted do table.remove(self.unreceived, 1) end
    return self.number, self.unreceived
end

return Controls
