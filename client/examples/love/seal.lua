-- The counter and tag round each message: "Sealing" in docs/protocol.md. LÖVE has SHA-256 and no
-- cipher, so this speaks the suites `open` and `hmacSha256`.
local bit = require("bit")

local TAG_BYTES, WINDOW = 16, 64

local Seal = {}
Seal.__index = Seal

local function sha256(bytes)
    return love.data.hash("sha256", bytes)
end

-- RFC 2104, for a key of 32 bytes.
local function hmac(key, message)
    local function padded(with)
        return ((key .. ("\0"):rep(32)):gsub(".", function(byte)
            return string.char(bit.bxor(byte:byte(), with))
        end))
    end
    return sha256(padded(0x5c) .. sha256(padded(0x36) .. message))
end

local function tag(key, channel, counted_body)
    if not key then return "" end
    return hmac(key, ("\0"):rep(7) .. string.char(channel) .. counted_body):sub(1, TAG_BYTES)
end

-- Returns the ticket and the session key of a pass, or nil.
function Seal.split(pass)
    local ticket, key = pass:match("^%s*(lk1%.[^:]+):([%w_-]+)=*%s*$")
    if not ticket or #key ~= 43 then return nil end
    return ticket, love.data.decode("string", "base64", key:gsub("-", "+"):gsub("_", "/") .. "=")
end

-- With no session key, messages get a counter and no tag.
function Seal.new(session_key, hello, challenge)
    local transcript = sha256(hello) .. sha256(challenge)
    return setmetatable({
        client_key = session_key and hmac(session_key, "lockon client " .. transcript),
        server_key = session_key and hmac(session_key, "lockon server " .. transcript),
        sent = {[0] = 0, 0},
        received = {[0] = {highest = -1}, {highest = -1}},
    }, Seal)
end

function Seal:wrap(channel, body)
    local message = love.data.pack("string", ">I4", self.sent[channel]) .. body
    self.sent[channel] = self.sent[channel] + 1
    return message .. tag(self.client_key, channel, message)
end

-- Returns the body, or nil if the message is forged or replayed.
function Seal:unwrap(channel, message)
    local size = #message - (self.server_key and TAG_BYTES or 0)
    if size < 4 then return nil end
    local counter, window = love.data.unpack(">I4", message), self.received[channel]
    if counter <= window.highest - WINDOW or window[counter % WINDOW] == counter then return nil end
    if message:sub(size + 1) ~= tag(self.server_key, channel, message:sub(1, size)) then
        return nil
    end
    window[counter % WINDOW], window.highest = counter, math.max(window.highest, counter)
    return message:sub(5, size)
end

return Seal
