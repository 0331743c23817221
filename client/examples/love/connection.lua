-- ENet, the handshake and the map's download.
local enet = require("enet")
local msgpack = require("MessagePack")
local Seal = require("seal")

local VERSION = 1
local CONTROL, PLAY = 0, 1
local HELLO, CHALLENGE, REFUSAL, PROOF, WELCOME, JOIN, INPUT, SNAPSHOT = 0, 1, 2, 3, 4, 5, 6, 7
local GOODBYE, MAP_REQUEST, MAP_CHUNK, MATCH, ROSTER = 8, 11, 12, 13, 14
local MOUSE = 1
local CHUNK_BYTES, SILENCE_S = 16384, 10

local Connection = {}
Connection.__index = Connection

-- What arrives goes to `world`. Once the connection is over, `closed` says why.
function Connection.new(address, name, pass, world)
    local self = setmetatable({name = name, world = world, silent_s = 0}, Connection)
    if pass ~= "" then
        self.ticket, self.session_key = Seal.split(pass)
        if not self.ticket then self.closed = "LOCKON_TICKET is not a whole pass" end
    end
    self.host = enet.host_create()
    local found, peer = pcall(self.host.connect, self.host, address, 2)
    self.peer = found and peer
    if not found then self.closed = ("%s: %s"):format(address, peer) end
    return self
end

function Connection:send(channel, message)
    local bytes = self.seal:wrap(channel, msgpack.pack(message))
    self.peer:send(bytes, channel, channel == CONTROL and "reliable" or "unreliable")
end

-- The 0 keeps no baselines, so that every record comes whole.
function Connection:send_inputs(newest, inputs)
    self:send(PLAY, {INPUT, self.world.tick, 0, self.world.event_count, newest, inputs})
    self.host:flush()
end

function Connection:say_hello()
    self.peer:throttle_configure(5000, 2, 0)
    -- A nonce must not repeat, and need not be secret.
    local unique = os.time() .. love.timer.getTime() .. love.math.random() .. tostring(self)
    local nonce = love.data.hash("sha256", unique):sub(1, 16)
    self.hello = msgpack.pack({HELLO, VERSION, nonce, {"roster"}, self.name, self.ticket or ""})
    self.peer:send(self.hello, CONTROL, "reliable")
end

function Connection:take_challenge(bytes, suite)
    if suite == (self.ticket and "hmacSha256" or "open") then
        self.seal = Seal.new(self.session_key, self.hello, bytes)
        self:send(CONTROL, {PROOF})
    elseif suite == "open" then
        self.closed = "the server has no secret to check the ticket with; join without one"
    else
        self.closed = "LÖVE needs a ticket made with --suite hmacSha256"
    end
end

function Connection:take_welcome(_, player_id, tick_rate, snapshot_ticks, map, settings)
    self.world:take_welcome(player_id, tick_rate, snapshot_ticks, settings)
    if not self.map then self:send(CONTROL, {JOIN, 0, MOUSE}) end
    if self.map and self.map.hash == map[1] then return end
    self.map = {hash = map[1], bytes = map[3], chunks = {}}
    self:send(CONTROL, {MAP_REQUEST, 0})
end

function Connection:take_chunk(hash, index, bytes)
    local map = self.map
    if hash ~= map.hash or index ~= #map.chunks then return end
    table.insert(map.chunks, bytes)
    if #map.chunks * CHUNK_BYTES < map.bytes then
        return self:send(CONTROL, {MAP_REQUEST, index + 1})
    end
    local file = table.concat(map.chunks)
    if love.data.hash("sha256", file) == hash then
        self.world:take_map(file)
    else
        self.closed = "the map does not match its hash"
    end
end

function Connection:take_sealed(kind, ...)
    self.silent_s = 0
    if kind == WELCOME then self:take_welcome(...)
    elseif kind == GOODBYE then self.closed = select(2, ...)
    elseif not self.map then return -- a snapshot may overtake the welcome
    elseif kind == MAP_CHUNK then self:take_chunk(...)
    elseif kind == SNAPSHOT then self.world:take_snapshot(...)
    elseif kind == MATCH then self.world:take_match(...)
    elseif kind == ROSTER then self.world:take_roster(...)
    end
end

function Connection:take(channel, bytes)
    if not self.map and bytes:byte() ~= 0 then
        local message = msgpack.unpack(bytes)
        if message[1] == CHALLENGE and not self.seal then self:take_challenge(bytes, message[3]) end
        if message[1] == REFUSAL then self.closed = message[3] end
    elseif self.seal then
        local body = self.seal:unwrap(channel, bytes)
        if body then self:take_sealed(unpack(msgpack.unpack(body))) end
    end
end

function Connection:service()
    while not self.closed do
        local event = self.host:service(0)
        if not event then return end
        if event.type == "connect" then self:say_hello() end
        if event.type == "receive" then self:take(event.channel, event.data) end
        if event.type == "disconnect" then self.closed = "the connection was lost" end
    end
end

function Connection:update(elapsed_s)
    self.silent_s = self.silent_s + elapsed_s
    local fine, fault = pcall(self.service, self)
    if not fine then self.closed = "cannot read what the server sent: " .. tostring(fault) end
    if self.silent_s > SILENCE_S and not self.closed then
        self.closed = "the server does not answer"
    end
end

function Connection:leave()
    if self.closed or not self.seal then return end
    self:send(CONTROL, {GOODBYE, "left", ""})
    self.host:flush()
end

return Connection
