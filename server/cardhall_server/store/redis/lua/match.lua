-- The player's quick-match table; or else, holding a seat there, the fullest with one free.
local open = KEYS[5]
local queue, player, hold_ms = ARGV[1], ARGV[2], tonumber(ARGV[3])

local function is_among(listed)
  for _, each in ipairs(listed or {}) do
    if each == player then
      return true
    end
  end
  return false
end

for _, code in ipairs(codes_of(player)) do
  local room = read(rooms, code)
  if room.quick and room.queue == queue then
    if is_among(room.players) and not is_among(room.left) then
      return code
    end
    if ((read(holds, code) or {})[player] or 0) > now_ms then
      return code
    end
  end
end

local code = redis.call('ZRANGEBYSCORE', open, '-inf', now_ms, 'LIMIT', 0, 1)[1]
if not code or hold_ms == 0 then
  return false
end
local room, held = read(rooms, code), read(holds, code) or {}
unindex(open, room, held)
held[player] = now_ms + hold_ms
index(open, room, held)
return code
