-- Replace the listings in ARGV. KEYS goes on with the open tables of each one's game.
for i, packed in ipairs(ARGV) do
  local open, new = KEYS[3 + i], cmsgpack.unpack(packed)
  local old, held = read(rooms, new.code), read(holds, new.code) or {}
  local outdated = old and (old.epoch > new.epoch or old.epoch == new.epoch and old.seq > new.seq)
  if old and (new.closed or not outdated) then
    unindex(open, old, held)
  end
  if new.closed then
    redis.call('HDEL', rooms, new.code)
  elseif not outdated then
    redis.call('HSET', rooms, new.code, packed)
    index(open, new, held)
  end
end
