-- Begin a room's journal, unless its code has one.
local NOW, BEFORE, BY_ANOTHER = 0, 1, 2
local head, steps, owners, rounds = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local code, creation_key, checkpoint, node = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local earlier = redis.call('HGET', head, 'founding')
if earlier then
  return earlier == creation_key and BEFORE or BY_ANOTHER
end
if is_being_repaired() then
  return redis.error_reply('REPAIRING now') -- the code's room may yet be written back
end
redis.call('HSET', head, 'founding', creation_key, 'epoch', 1, 'seq', 0,
  'checkpoint', checkpoint, 'checkpoint_seq', 0, 'generation', generation)
redis.call('HSET', owners, code, node)
-- An eviction may have left the streams of an earlier room with this code, which no step can follow.
redis.call('PEXPIRE', steps, 0)
redis.call('PEXPIRE', rounds, 0)
return NOW
