-- Begin a room's journal, unless its code has one.
local NOW, BEFORE, BY_ANOTHER = 0, 1, 2
local head, owners = KEYS[1], KEYS[3]
local code, creation_key, checkpoint, node = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local earlier = redis.call('HGET', head, 'founding')
if earlier then
  return earlier == creation_key and BEFORE or BY_ANOTHER
end
redis.call('HSET', head, 'founding', creation_key, 'epoch', 1, 'seq', 0,
  'checkpoint', checkpoint, 'checkpoint_seq', 0)
redis.call('HSET', owners, code, node)
return NOW
