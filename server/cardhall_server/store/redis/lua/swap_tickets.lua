-- Replace each group of tickets, all or none. A group is its size, and then for each ticket the
-- player, the old ticket, the new one, its place and how long to keep it.
local OLD, NEW, PLACE, KEEP = 1, 2, 3, 4

local function all_are(which, first, last)
  for i = first, last, 5 do
    if read(ARGV[i]) ~= ARGV[i + which] then
      return false
    end
  end
  return true
end

local swapped, at = {}, 2
while at <= #ARGV do
  local first, last = at + 1, at + 5 * ARGV[at]
  local unchanged = all_are(OLD, first, last)
  for i = first, unchanged and last or 0, 5 do
    local player, place, keep_ms = ARGV[i], ARGV[i + PLACE], ARGV[i + KEEP]
    remove(player)
    redis.call('HSET', tickets, player, cmsgpack.pack({ ARGV[i + NEW], place, keep_ms }))
    redis.call('ZADD', expiries, now_ms + keep_ms, player)
    if place ~= '' then
      redis.call('ZADD', places, 0, place)
    end
  end
  swapped[#swapped + 1] = (unchanged or all_are(NEW, first, last)) and 1 or 0
  at = last + 1
end
keep_keys()
return swapped
