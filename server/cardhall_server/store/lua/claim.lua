-- Raise a room's epoch, which fences off every earlier writer, and give what it takes to load it.
local head, steps = KEYS[1], KEYS[2]

local stored = redis.call('HMGET', head, 'checkpoint', 'checkpoint_seq')
if not stored[1] then
  return false
end
local claim = { redis.call('HINCRBY', head, 'epoch', 1), stored[1] }
for _, entry in ipairs(redis.call('XRANGE', steps, stored[2] + 1, '+')) do
  claim[#claim + 1] = entry[2][2]
end
return claim
