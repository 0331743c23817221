-- A team scores each second in which it alone stands in the uplink.
-- luacheck: std lua54, globals game on
local uplinkId

-- It stands from the start of each round, where the level has its post.
local function findUplink()
  for _, object in ipairs(game.objects()) do
    if object.object == "uplink" then
      game.goal{targetId = object.id, radius = 5}
      return object.id
    end
  end
end

function on.round()
  uplinkId = nil
  game.publish("uplink", "free")
end

game.every(1, function()
  uplinkId = uplinkId or findUplink()
  local holder, contested = nil, false
  for _, actor in ipairs(uplinkId and game.inside(uplinkId) or {}) do
    contested = contested or (holder ~= nil and holder ~= actor.team)
    holder = actor.team
  end
  if holder and not contested then game.score{team = holder, points = 1} end
  game.publish("uplink", contested and "contested" or holder or "free")
end)
