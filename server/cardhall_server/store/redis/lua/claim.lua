-- Give the room's owner if that is another node and alive. Otherwise take the room under a new
-- epoch, which fences off every earlier writer, and give that and all it takes to load the room.
local head, steps, owners = KEYS[1], KEYS[2], KEYS[3]
local code, node, alive = ARGV[1], ARGV[2], ' ' .. ARGV[3] .. ' '

local owner = redis.call('HGET', owners, code)
if owner and owner ~= node and string.find(alive, ' ' .. owner .. ' ', 1, true) then
  return owner
end
drop_wrong_types(head, steps, KEYS[4])
local stored = redis.call('HMGET', head, 'epoch', 'checkpoint', 'checkpoint_seq', 'seq')
if not (stored[1] or owner) then
  return false
end

local epoch = 0 -- a retired room is only read
if owner then
  -- A failover may have lost the latest claims. By following the clock, an epoch is not used twice.
  local time = redis.call('TIME')
  epoch = math.max((tonumber(stored[1]) or 0) + 1, time[1] * 1000 + math.floor(time[2] / 1000))
  redis.call('HSET', head, 'epoch', string.format('%d', epoch))
  redis.call('HSET', owners, code, node)
end
local claim, first = { epoch, stored[2] }, tonumber(stored[3])
for _, entry in ipairs(first and redis.call('XRANGE', steps, first + 1, '+') or {}) do
  claim[#claim + 1] = entry[2][2]
end
-- A room that lacks a field or a step gets an empty checkpoint, which no node can read.
local is_whole = stored[2] and first and first + #claim - 2 == tonumber(stored[4])
return is_whole and claim or { epoch, '' }
