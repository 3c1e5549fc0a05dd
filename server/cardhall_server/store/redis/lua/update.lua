-- Replace the listings in ARGV. KEYS goes on with the open tables of each one's queue.
local function index_entries(room)
  local all = { 'all\0' .. room.code }
  if not room.private then
    all[2], all[3] = 'public:\0' .. room.code, 'public:' .. room.game .. '\0' .. room.code
  end
  return all
end

for i, packed in ipairs(ARGV) do
  local open, new = KEYS[4 + i], cmsgpack.unpack(packed)
  local old, held = read(rooms, new.code), read(holds, new.code) or {}
  local outdated = old and (old.epoch > new.epoch or old.epoch == new.epoch and old.seq > new.seq)
  if old and (new.closed or not outdated) then
    -- Whoever removes a room may not know its queue. `open` is then what all such keys begin with.
    unindex(new.queue == '' and open .. old.queue or open, old, held)
  end
  if new.closed then
    redis.call('HDEL', rooms, new.code)
    redis.call('ZREM', indexes, unpack(index_entries(old or new)))
  elseif not outdated then
    for _, member in ipairs(old and {} or index_entries(new)) do
      redis.call('ZADD', indexes, 0, member)
    end
    redis.call('HSET', rooms, new.code, packed)
    index(open, new, held)
  end
end
