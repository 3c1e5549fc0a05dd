-- Replace each group of tickets, all or none. A group is its size, and then for each ticket the
-- player, the old ticket, the new one and its place.
local OLD, NEW, PLACE = 1, 2, 3

local function all_are(which, first, last)
  for i = first, last, 4 do
    if read(ARGV[i]) ~= ARGV[i + which] then
      return false
    end
  end
  return true
end

local swapped, at = {}, 2
while at <= #ARGV do
  local first, last = at + 1, at + 4 * ARGV[at]
  local unchanged = all_are(OLD, first, last)
  for i = first, unchanged and last or 0, 4 do
    local player, place = ARGV[i], ARGV[i + PLACE]
    remove(player)
    redis.call('HSET', tickets, player, cmsgpack.pack({ ARGV[i + NEW], place }))
    redis.call('ZADD', expiries, now_ms + ticket_ms, player)
    if place ~= '' then
      redis.call('ZADD', places, 0, place)
    end
  end
  swapped[#swapped + 1] = (unchanged or all_are(NEW, first, last)) and 1 or 0
  at = last + 1
end
keep_keys()
return swapped
