-- What the tickets' scripts share. Each of them is this file and then its own.
--
-- tickets:  player -> { ticket, place, how long it is kept }
-- places:   "queue\0", 15 digits of time and the player, for each ticket that waits, in lexical order
-- expiries: each player, by when the ticket is forgotten
local tickets, places, expiries = KEYS[1], KEYS[2], KEYS[3]
local longest_ms = tonumber(ARGV[1])
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

local function read(player)
  local packed = redis.call('HGET', tickets, player)
  return unpack(packed and cmsgpack.unpack(packed) or { '', '' })
end

local function remove(player)
  local _, place = read(player)
  redis.call('ZREM', places, place)
  redis.call('ZREM', expiries, player)
  redis.call('HDEL', tickets, player)
end

-- The last tickets have no later call to clear them away.
local function keep_keys()
  for _, key in ipairs(KEYS) do
    redis.call('PEXPIRE', key, longest_ms)
  end
end

for _, player in ipairs(redis.call('ZRANGEBYSCORE', expiries, '-inf', now_ms, 'LIMIT', 0, 500)) do
  remove(player)
end

