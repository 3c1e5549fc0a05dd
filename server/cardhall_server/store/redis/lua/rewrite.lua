-- Put new bytes in the place of old ones, wherever a room has those as a step, an entry of its
-- history or its checkpoint.
--
-- ARGV: 1 if the creation key is to go too; and then the SHA-1 of each old one, and the new one.
local head, steps, rounds = KEYS[1], KEYS[2], KEYS[4]
local new = {}
for i = 2, #ARGV, 2 do
  new[ARGV[i]] = ARGV[i + 1]
end

local checkpoint = redis.call('HGET', head, 'checkpoint')
if not checkpoint then
  return
end
redis.call('HSET', head, 'checkpoint', new[redis.sha1hex(checkpoint)] or checkpoint)
if ARGV[1] == '1' then
  redis.call('HSET', head, 'founding', '')
end

-- A stream's entries can't be changed, so it is made again.
for _, stream in ipairs({ steps, rounds }) do
  local entries, changed = redis.call('XRANGE', stream, '-', '+'), false
  for _, entry in ipairs(entries) do
    local data = new[redis.sha1hex(entry[2][2])]
    if data then
      entry[2][2], changed = data, true
    end
  end
  if changed then
    local left_ms = redis.call('PTTL', stream)
    redis.call('PEXPIRE', stream, 0)
    for _, entry in ipairs(entries) do
      redis.call('XADD', stream, entry[1], entry[2][1], entry[2][2])
    end
    if left_ms >= 0 then
      redis.call('PEXPIRE', stream, string.format('%d', left_ms))
    end
  end
end
