-- Append steps to any number of rooms, each on the condition of its epoch and its last seq.
-- Gives the codes of the rooms that were refused.
--
-- KEYS: for each room, its head and its steps.
-- ARGV: how many steps a room keeps. Then for each room "code epoch after_seq count checkpoint_seq",
--       its steps, and its checkpoint if checkpoint_seq is not 0. Each argument costs the caller
--       time, hence the joined fields.
local history_steps = ARGV[1]
local refused, at = {}, 2

for k = 1, #KEYS, 2 do
  local head, steps = KEYS[k], KEYS[k + 1]
  local code, epoch, after_seq, count, checkpoint_seq =
    string.match(ARGV[at], '(%S+) (%d+) (%d+) (%d+) (%d+)')
  local last_seq, has_checkpoint = after_seq + count, checkpoint_seq ~= '0'
  local stored = redis.call('HMGET', head, 'epoch', 'seq')

  if stored[1] == epoch and stored[2] == after_seq then
    for i = 1, tonumber(count) do
      redis.call('XADD', steps, 'MAXLEN', '~', history_steps, after_seq + i, 's', ARGV[at + i])
    end
    redis.call('HSET', head, 'seq', last_seq)
    if has_checkpoint then
      redis.call('HSET', head, 'checkpoint', ARGV[at + count + 1], 'checkpoint_seq', checkpoint_seq)
    end
  elseif stored[1] == epoch and tonumber(stored[2]) == last_seq then
    -- A repeat: an epoch has one writer, who never writes a seq twice. It writes something all the
    -- same, because WAIT waits only for what its own connection wrote.
    redis.call('HSET', head, 'seq', last_seq)
  else
    refused[#refused + 1] = code
  end

  at = at + 1 + count + (has_checkpoint and 1 or 0)
end
return refused
