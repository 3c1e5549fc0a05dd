-- Begin a room's journal unless its code is taken, and give the founding of the room that has it.
local head, live = KEYS[1], KEYS[3]
local code, founding, checkpoint = ARGV[1], ARGV[2], ARGV[3]

if redis.call('EXISTS', head) == 0 then
  redis.call('HSET', head, 'founding', founding, 'epoch', 0, 'seq', 0,
    'checkpoint', checkpoint, 'checkpoint_seq', 0)
  redis.call('SADD', live, code)
end
return redis.call('HGET', head, 'founding')
