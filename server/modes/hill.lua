-- King of the hill. Each second, the team with the most players on the hill scores a point.
-- The hill moves from site to site.
-- luacheck: std lua54, globals game on
local sites, secondsPerSite = game.settings.sites, game.settings.secondsPerSite

local hillId, site, secondsLeft

local function moveHill()
  if hillId then game.remove(hillId) end
  site, secondsLeft = site % #sites + 1, secondsPerSite
  hillId = game.spawn{object = "hill", position = sites[site]}
  game.goal{targetId = hillId, radius = 2.5}
end

-- The team with the most players there, if only one has, and how many that is.
local function majority(actors)
  local counts, leader, most = {}, nil, 0
  for _, actor in ipairs(actors) do
    local count = (counts[actor.team] or 0) + 1
    counts[actor.team] = count
    if count > most then
      leader, most = actor.team, count
    elseif count == most then
      leader = nil
    end
  end
  return leader, most
end

function on.round()
  hillId, site = nil, 0
  moveHill()
  game.publish("hill", "free")
  game.publish("movesIn", secondsLeft)
end

game.every(1, function()
  local holder, most = majority(game.inside(hillId))
  if holder then game.score{team = holder, points = 1} end
  game.publish("hill", holder or (most > 0 and "contested" or "free"))

  secondsLeft = secondsLeft - 1
  if secondsLeft <= 0 then moveHill() end
  game.publish("movesIn", secondsLeft)
end)
