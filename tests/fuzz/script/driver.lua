-- Takes each message as a recipe for calls, with arguments of every kind, right and wrong.
-- luacheck: std lua54, globals game on CALLS FIELDS
local endless = setmetatable({}, {__index = function(t) return t end, __len = function() return 3 end})
local pool = {
  0, 1, 2, 3, 4, 5, 6, 7, -1, 0.5, 60, 1e6, 1e9, 1e-40, 2 ^ 32, 2 ^ 30, 1 / 0, -1 / 0, 0 / 0,
  math.maxinteger, math.mininteger, true, false, "", "\0", "\255", "1", ("x"):rep(64), ("\u{e9}"):rep(600),
  "red", "blue", "scout", "giant", "gun", "seeker", "grunt", "smoke", "flare", "burn",
  {}, {0, 1, 0}, {3, 1, 3}, {1e6, -1e6, 1e6}, {0, 0 / 0, 0}, {1, 2}, {"gun"}, {"seeker", "gun", "gun"},
  endless, print, function() end, coroutine.create(print), game, on,
}
local FIXED = #pool

-- Most fields get a value of the right kind, or few calls would get as far as the world.
local ids = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
local RIGHT = {
  actorId = ids, sourceId = ids, ownerId = ids, targetId = ids, playerId = {1, 2, 2 ^ 30, 2 ^ 30 + 1},
  team = {"red", "blue"}, class = {"scout", "giant"}, loadout = {{}, {"gun"}, {"seeker", "gun", "gun"}},
  enemy = {"grunt"}, object = {"smoke", "flare"}, effect = {"burn"}, bytes = {"", "x"},
  position = {{0, 1, 0}, {3, -0.5, 3}, {1e6, -1e6, 1e6}, {0, 1e6, 0}},
  amount = {1e-40, 10, 1e9, -1e9}, health = {0, 1e-40, 50, 1e9}, points = {1, -1e6, 1e6},
  ammo = {0, 1, 1 / 0}, radius = {0.5, 2000},
}
local recipe, at

local function take(list)
  at = at + 1
  return list[(recipe:byte(at) or 0) % (#list + 1)] -- 0 is nil
end

local function keep(value)
  if type(value) == "table" then value = value[#value] end
  if value ~= nil then pool[FIXED + at % 8 + 1] = value end
  if type(value) ~= "userdata" then return end
  pcall(function() return value[take(pool)] end)
  pcall(pairs(value), take(pool), take(pool))
  for _, field in pairs(value) do pool[FIXED + at % 8 + 1] = field end
end

local function call_once()
  local name = take(CALLS) or "log"
  local fields, form = {}, take{"own", "own", "own", "stray", "inOrder"}
  if form == "inOrder" or not FIELDS[name] then
    local count = take{1, 1, 2, 2, 3} or 0
    for i = 1, count do fields[i] = take(pool) end
    return pcall(game[name], table.unpack(fields, 1, count))
  end
  for _, field in ipairs(FIELDS[name]) do
    fields[field] = take(take{1, 2, 3, 4, 5, 6, 7} and RIGHT[field] or pool)
  end
  if form == "stray" then pcall(rawset, fields, take(pool), take(pool)) end
  return pcall(game[name], fields)
end

function on.message(message)
  recipe, at = message.bytes, 0
  while at < #recipe do
    local called, result = call_once()
    if called then keep(result) end
  end
end

for _, handler in ipairs{"match", "spawned", "damage", "died", "value", "lock", "effect", "object"} do
  on[handler] = keep
end
recipe, at = "", 0
