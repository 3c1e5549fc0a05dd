-- Give the room's owner if that is another node and alive. Otherwise take the room under a new
-- epoch, which fences off every earlier writer, and give that and all it takes to load the room.
local head, steps, owners = KEYS[1], KEYS[2], KEYS[3]
local code, node, alive = ARGV[1], ARGV[2], ' ' .. ARGV[3] .. ' '

local owner = redis.call('HGET', owners, code)
if owner and owner ~= node and string.find(alive, ' ' .. owner .. ' ', 1, true) then
  return owner
end
local stored = redis.call('HMGET', head, 'epoch', 'checkpoint', 'checkpoint_seq')
if not stored[1] then
  return false
end

local epoch = 0 -- a retired room is only read
if owner then
  -- A failover may have lost the latest claims. By following the clock, an epoch is not used twice.
  local time = redis.call('TIME')
  epoch = math.max(stored[1] + 1, time[1] * 1000 + math.floor(time[2] / 1000))
  redis.call('HSET', head, 'epoch', string.format('%d', epoch))
  redis.call('HSET', owners, code, node)
end
local claim = { epoch, stored[2] }
for _, entry in ipairs(redis.call('XRANGE', steps, stored[3] + 1, '+')) do
  claim[#claim + 1] = entry[2][2]
end
return claim
