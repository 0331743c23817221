-- A Lockon client in LÖVE 11, written from docs/protocol.md. It neither predicts nor interpolates.
--
--     love client/examples/love [HOST:PORT [NAME]]
--
-- A ticket, made with `--suite hmacSha256`, is read from LOCKON_TICKET.
assert(pcall(require, "MessagePack"),
       "install lua-messagepack, or put its MessagePack.lua beside main.lua")

local Connection = require("connection")
local Controls = require("controls")
local World = require("world")
local view = require("view")

local MAX_CATCH_UP_S = 0.1

local address, name, world, connection, controls, reported
local owed_s = 0

local function connect()
    world = World.new()
    controls = Controls.new(world)
    connection = Connection.new(address, name, os.getenv("LOCKON_TICKET") or "", world)
end

function love.load(arguments)
    address, name = arguments[1] or "127.0.0.1", arguments[2] or "love"
    if not address:find(":") then address = address .. ":7777" end
    view.load()
    connect()
end

local function report(state)
    if state ~= reported then io.stderr:write((state:gsub("%c", " ")), "\n") end
    reported = state
end

function love.update(elapsed_s)
    connection:update(math.min(elapsed_s, 1))
    local state = world:me() and "playing" or "waiting"
    report(connection.closed and "closed: " .. connection.closed or state)
    if connection.closed or world.tick == 0 then return end
    owed_s = math.min(owed_s + elapsed_s, MAX_CATCH_UP_S)
    while owed_s >= 1 / world.tick_rate do
        owed_s = owed_s - 1 / world.tick_rate
        connection:send_inputs(controls:step())
    end
end

function love.draw()
    local me = world:me()
    if connection.closed then
        view.draw_message(world.tick > 0 and "Disconnected" or "Could not join", connection.closed,
                          "Enter to try again, Esc to quit")
    elseif me then
        view.draw_arena(world, me, controls.yaw(), controls.slot)
    else
        view.draw_message(world.tick > 0 and "Waiting to spawn" or "Connecting", address)
    end
end

function love.keypressed(_, code)
    if code == "escape" then love.event.quit(connection.closed and 1 or 0) end
    if code == "return" and connection.closed then connect() else controls:key(code) end
end

function love.mousepressed(_, _, button)
    controls:click(button)
end

function love.wheelmoved(_, up)
    controls:wheel(up)
end

function love.quit()
    connection:leave()
end
