-- Capture the flag. Bring the other team's flag to your own, while that is at its base.
-- A carrier who dies drops it. It then goes home at its own team's touch, or after a while.
-- luacheck: std lua54, globals game on
local bases, returnSeconds = game.settings.bases, game.settings.returnSeconds
local RIVAL = {red = "blue", blue = "red"}

-- By team. A flag has a `state`, and the `id` of the zone where it lies or of its carrier.
-- Each change makes a new table.
local flags = {}

-- Every third filler guards its own flag, and the rest go for the other or escort its carrier.
-- When both flags are away nobody can score, so all but the carrier go to get their own back.
local function direct(team)
  local own, prize = flags[team], flags[RIVAL[team]]
  local count = 0
  for _, player in ipairs(game.players()) do
    if player.filler and player.team == team then
      count = count + 1
      local goal = {playerId = player.playerId}
      if player.actorId == prize.id then
        goal.position = bases[team]
      elseif count % 3 == 0 or (prize.state == "carried" and own.state ~= "home") then
        goal.targetId, goal.radius = own.id, own.state == "dropped" and 1 or 6
      else
        goal.targetId, goal.radius = prize.id, prize.state == "carried" and 5 or 1
      end
      game.goal(goal)
    end
  end
end

local function change(team, flag, shown)
  local old = flags[team]
  if old and old.state == "carried" then
    game.endEffect{actorId = old.id, effect = "flag"}
  elseif old then
    game.remove(old.id)
  end
  flags[team] = flag
  game.publish(team .. "Flag", shown)
end

local function lay(team, state, position)
  change(team, {state = state, id = game.spawn{object = team .. "Flag", position = position}}, state)
end

local function sendHome(team)
  lay(team, "home", bases[team])
end

local function drop(team, position)
  lay(team, "dropped", position)
  local dropped = flags[team]
  game.after(returnSeconds, function()
    if flags[team] == dropped then sendHome(team) end
  end)
end

local function touch(team, actor)
  local flag = flags[team]
  if actor.team ~= team then
    change(team, {state = "carried", id = actor.id}, actor.name)
    game.apply{actorId = actor.id, effect = "flag"}
  elseif flag.state == "dropped" then
    sendHome(team)
  elseif flags[RIVAL[team]].id == actor.id then
    game.score{playerId = actor.playerId, points = 1}
    sendHome(RIVAL[team])
  end
end

local function watch(team)
  local flag = flags[team]
  if flag.state == "carried" then
    local carrier = game.actor(flag.id)
    if not carrier then
      sendHome(team)
    elseif carrier.action == "dead" then
      drop(team, carrier.position)
    end
    return
  end
  for _, actor in ipairs(game.inside(flag.id)) do
    if flags[team] == flag then touch(team, actor) end
  end
end

function on.round()
  flags = {}
  sendHome("red")
  sendHome("blue")
end

function on.tick()
  watch("red")
  watch("blue")
end

game.every(0.5, function()
  direct("red")
  direct("blue")
end)
