-- The tickets between two places of one queue.
local after, before, count = ARGV[2], ARGV[3], ARGV[4]

local found = {}
for _, place in ipairs(redis.call('ZRANGEBYLEX', places, '(' .. after, '(' .. before, 'LIMIT', 0, count)) do
  local ticket, its_place = read(string.sub(place, #before + 16))
  if its_place == place then
    found[#found + 1] = ticket
  else
    redis.call('ZREM', places, place) -- its ticket was evicted
  end
end
return found
