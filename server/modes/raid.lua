-- A co-op boss. The raid is a coroutine, which reads from top to bottom and waits where it must.
-- luacheck: std lua54, globals game on
local settings = game.settings

local lives, sealed

-- It waits at least a tick, so that what has just been ordered is there to be seen.
local function waitUntil(condition)
  repeat coroutine.yield() until condition()
end

local function shareOfHealth(id)
  local actor = game.actor(id)
  return actor and actor.health / actor.fullHealth or 0
end

local function waitUntilDead(ids)
  for _, id in ipairs(ids) do
    game.goal{targetId = id, radius = 12}
    waitUntil(function() return shareOfHealth(id) <= 0 end)
  end
  game.goal{}
end

local function gather(actorId)
  local x, y, z = table.unpack(settings.entrance)
  game.set{actorId = actorId, position = {x, y, z + 6 * game.random() - 3}}
end

local function raid()
  local gate = game.spawn{object = "gate", position = settings.gate}
  local doors, guards, keepers = {}, {}, {}
  for i, cell in ipairs(settings.cells) do
    doors[i] = game.spawn{object = "door", position = cell.door}
  end

  game.publish("objective", "Kill the guards")
  for i, post in ipairs(settings.guards) do
    guards[i] = game.spawn{enemy = "guard", position = post}
  end
  waitUntilDead(guards)

  game.publish("objective", "Enter the lair")
  game.remove(gate)
  local lair = game.spawn{object = "lair", position = settings.lair}
  game.goal{position = settings.lair}
  waitUntil(function() return #game.inside(lair) > 0 end)

  game.publish("objective", "Fight the warlord")
  game.remove(lair)
  game.goal{}
  for _, actor in ipairs(game.actors()) do
    if actor.position[1] < settings.gate[1] + 1 then gather(actor.id) end
  end
  game.spawn{object = "gate", position = settings.gate}
  sealed = true
  local boss = game.spawn{enemy = "warlord", position = settings.throne}
  local function fightDownTo(share)
    waitUntil(function()
      local left = shareOfHealth(boss)
      game.publish("warlord", math.max(math.ceil(100 * left), 0) .. "%")
      return left <= share
    end)
  end
  fightDownTo(2 / 3)

  game.publish("objective", "Kill the keepers")
  game.apply{actorId = boss, effect = "ward"}
  for i, cell in ipairs(settings.cells) do
    game.remove(doors[i])
    keepers[i] = game.spawn{enemy = "keeper", position = cell.post}
  end
  game.every(settings.waveSeconds, function()
    if shareOfHealth(boss) <= 0 then return false end
    for _, cell in ipairs(settings.cells) do game.spawn{enemy = "grunt", position = cell.post} end
  end)
  waitUntilDead(keepers)

  game.publish("objective", "Finish the warlord")
  game.endEffect{actorId = boss, effect = "ward"}
  game.set{actorId = boss, class = "furiousWarlord"}
  fightDownTo(0)

  game.endRound{team = "players"}
end

function on.round()
  lives, sealed = settings.lives, false
  game.publish("lives", lives)
  game.publish("warlord", nil)
  on.tick = coroutine.wrap(raid)
end

-- Whoever comes back, or joins late, must not be left outside the gate.
function on.spawned(actor)
  if sealed and actor.team == "players" then gather(actor.actorId) end
end

function on.died(death)
  local player = game.player(death.playerId)
  if not player or player.team ~= "players" or game.match().phase ~= "playing" then return end
  lives = lives - 1
  game.publish("lives", math.max(lives, 0))
  if lives <= 0 then game.endRound{team = "enemies"} end
end
