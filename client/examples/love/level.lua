-- A map file as a picture from above: "The map file" in docs/maps.md.
local WALL, COVER, SMOKE, HAZARD = 0, 1, 2, 3
local HEADROOM_M = 3 -- what starts higher than this above every spawn point is a roof
local THIN_WALL_M = 0.2

local level = {}

-- An upright triangle has no area from above, so it becomes a thin strip.
local function thicken(part)
    table.sort(part, function(a, b) return a[1] < b[1] or a[1] == b[1] and a[2] < b[2] end)
    local from, to = part[1], part[3]
    local across = math.atan2(to[2] - from[2], to[1] - from[1]) + math.pi / 2
    for i, corner in ipairs({{from, -1}, {from, 1}, {to, 1}, {from, -1}, {to, 1}, {to, -1}}) do
        local point, aside = corner[1], corner[2] * THIN_WALL_M / 2
        part[i] = {point[1] + aside * math.cos(across), point[2] + aside * math.sin(across),
                   part.high}
    end
end

local function read_triangle(file, at)
    local ax, ay, az, bx, by, bz, cx, cy, cz, kind, after =
        love.data.unpack("<fffffffffB", file, at)
    local part = {kind = kind, low = math.min(ay, by, cy), high = math.max(ay, by, cy),
                  {ax, az, ay}, {bx, bz, by}, {cx, cz, cy}}
    if kind == WALL and math.abs((bx - ax) * (cz - az) - (bz - az) * (cx - ax)) < 1e-4 then
        thicken(part)
    end
    return part, after
end

local function read_box(file, at)
    local left, low, top, right, high, bottom, kind, after = love.data.unpack("<ffffffB", file, at)
    return {kind = kind, low = low, high = high,
            {left, top, high}, {right, top, high}, {right, bottom, high},
            {left, top, high}, {right, bottom, high}, {left, bottom, high}}, after
end

local function colour(kind, height_m)
    if kind == COVER then return 0.25, 0.5, 0.47, 1 end
    if kind == SMOKE then return 0.72, 0.75, 0.82, 0.3 end
    if kind == HAZARD then return 1, 0.27, 0.32, 0.45 end
    local light = math.sqrt(math.max(0, math.min(height_m / 6, 1))) * 0.3
    return 0.13 + light, 0.16 + 1.1 * light, 0.22 + 1.3 * light, 1
end

-- Returns a mesh in metres, or nil for an empty map.
function level.read(file)
    local magic, version, triangles, boxes, spawns, at = love.data.unpack("<c8I4I4I4I4", file)
    assert(magic == "LOCKMAP\0" and version == 1, "the map is not of version 1")
    local parts = {}
    for i = 1, triangles + boxes do
        parts[i], at = (i <= triangles and read_triangle or read_box)(file, at)
    end
    local ground, roof = spawns > 0 and math.huge or 0, spawns > 0 and -math.huge or HEADROOM_M
    for i = 0, spawns - 1 do
        local y = love.data.unpack("<f", file, at + 17 * i + 4)
        ground, roof = math.min(ground, y), math.max(roof, y + HEADROOM_M)
    end

    table.sort(parts, function(a, b) return a.high < b.high end)
    local vertices = {}
    for _, part in ipairs(parts) do
        for _, corner in ipairs(part.low < roof and part or {}) do
            local x, z, y = unpack(corner)
            table.insert(vertices, {x, z, 0, 0, colour(part.kind, y - ground)})
        end
    end
    return #vertices > 0 and love.graphics.newMesh(vertices, "triangles", "static") or nil
end

return level
