-- The arena as the server last told of it: "Snapshot" in docs/protocol.md.
local level = require("level")

-- For each table, the fields that are used here: the bit, and what one unit is worth.
local ACTOR = {
    x = {0, 1 / 128}, z = {1, 1 / 128}, y = {7, 1 / 128}, vx = {2, 1 / 16}, vz = {3, 1 / 16},
    facing = {6, 2 * math.pi / 1024}, action = {9}, health = {11, 0.01}, full_health = {27, 0.01},
    lock_progress = {12, 0.01}, lock_phase = {13}, target_id = {16}, switch_seq = {17},
    id = {22}, player_id = {23}, team = {24}, radius = {28, 0.001}, eye = {30, 0.001},
    health_exponent = {32},
}
local PROJECTILE = {
    x = {0, 1 / 128}, z = {2, 1 / 128}, vx = {3, 1 / 16}, vz = {5, 1 / 16}, phase = {6},
    life_ticks = {7}, target_id = {10},
}
local SLOT = {cooldown_ticks = {0}, reload_ticks = {1}, magazine = {2}, weapon = {4}}
local OWN = {
    busy_ticks = {15}, actor_id = {16}, locked_by = {17}, profile = {20},
    cone = {21, math.pi / 18000},
}

local LOCK_FAILED, ATTACK, DAMAGE = 5, 6, 10
local DEAD = 8
local FORGET_SNAPSHOTS = 32
local REFUSALS = {
    [2] = "Out of ammunition", [5] = "This weapon needs a lock", [8] = "Still locking on",
}

local World = {}
World.__index = World

function World.new()
    return setmetatable({
        tick = 0, event_count = 0, inputs_received = 0,
        own = {}, loadout = {}, actors = {}, projectiles = {},
        names = {}, teams = {}, hits = {},
    }, World)
end

function World:take_welcome(player_id, tick_rate, snapshot_ticks, settings)
    self.player_id, self.tick_rate, self.snapshot_ticks = player_id, tick_rate, snapshot_ticks
    self.weapons, self.profiles = settings[4], settings[5]
end

function World:take_map(file)
    self.level = level.read(file)
end

function World:take_match(_, _, _, _, _, _, _, _, teams)
    self.teams = teams or {}
end

function World:take_roster(complete, players, gone_ids)
    if complete then self.names = {} end
    for _, player in ipairs(players or {}) do self.names[player[1]] = player[2] end
    for _, id in ipairs(gone_ids or {}) do self.names[id] = nil end
end

-- Returns the entity of the record whose mask is at `at`, and where the next record starts.
local function read_row(records, at, fields)
    local row, mask = {}, records[at]
    for field = 0, 52 do -- a mask is too wide for the bit library
        if mask % 2 == 1 then
            at = at + 1
            row[field] = records[at]
        end
        mask = math.floor(mask / 2)
    end
    local entity = {}
    for name, field in pairs(fields) do entity[name] = (row[field[1]] or 0) * (field[2] or 1) end
    return entity, at + 1
end

function World:apply(entities, records, fields)
    local at = 1
    while records and at <= #records do
        local slot, age = records[at], records[at + 1]
        if age == -1 then
            entities[slot], at = nil, at + 2
        else
            entities[slot], at = read_row(records, at + 2, fields)
            entities[slot].tick = self.tick
        end
    end
    for slot, entity in pairs(entities) do
        if self.tick - entity.tick >= FORGET_SNAPSHOTS * self.snapshot_ticks then
            entities[slot] = nil
        end
    end
end

function World:take_event(_, kind, player_id, _, _, _, _, verdict, victim_id, amount)
    if player_id ~= self.player_id then return end
    local now = love.timer.getTime()
    local notice = kind == LOCK_FAILED and "No target in sight"
        or kind == ATTACK and REFUSALS[verdict]
    if notice then self.notice = {text = notice, time = now} end
    local victim = kind == DAMAGE and (amount or 0) > 0 and self:actor(victim_id)
    if victim then
        table.insert(self.hits, 1, {x = victim.x, z = victim.z, amount = amount, time = now})
        self.hits[16] = nil
    end
end

function World:take_snapshot(tick, applied, waiting, _, own, loadout, actors, projectiles,
                             first_event, events)
    if tick <= self.tick then return end
    self.tick, self.tick_time = tick, love.timer.getTime()
    self.inputs_received = (applied or 0) + (waiting or 0)
    self:apply(self.own, own, OWN)
    self:apply(self.loadout, loadout, SLOT)
    self:apply(self.actors, actors, ACTOR)
    self:apply(self.projectiles, projectiles, PROJECTILE)
    for i, event in ipairs(events or {}) do
        if first_event + i - 1 == self.event_count then
            self.event_count = self.event_count + 1
            self:take_event(unpack(event))
        end
    end
end

function World.is_alive(actor)
    return actor.action ~= DEAD
end

function World:actor(id)
    for _, actor in pairs(self.actors) do
        if actor.id == id then return actor end
    end
end

-- The player's own actor, alive or dead, or nil.
function World:me()
    return self.own[0] and self:actor(self.own[0].actor_id)
end

-- Where an entity should be by now, along its velocity.
function World:position(entity)
    local since_snapshot_s = math.min(love.timer.getTime() - self.tick_time, 0.1)
    local age_s = (self.tick - entity.tick) / self.tick_rate + since_snapshot_s
    return entity.x + entity.vx * age_s, entity.z + entity.vz * age_s
end

return World
