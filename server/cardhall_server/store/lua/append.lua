-- Append steps to any number of rooms, each on the condition of its epoch and its last seq.
--
-- KEYS: for each room, its head, its steps and its partition's live set.
-- ARGV: how many steps a room keeps, and a closed room's retention in ms. Then for each room
--       "code epoch after_seq count checkpoint_seq closes", its steps, and its checkpoint if
--       checkpoint_seq is not 0. Each argument costs the caller time, hence the joined fields.
local WRITTEN, FENCED, DIVERGED = 0, 1, 2
local history_steps, retention_ms = ARGV[1], ARGV[2]
local outcomes, at = {}, 3

for k = 1, #KEYS, 3 do
  local head, steps, live = KEYS[k], KEYS[k + 1], KEYS[k + 2]
  local code, epoch, after_seq, count, checkpoint_seq, closes =
    string.match(ARGV[at], '(%S+) (%d+) (%d+) (%d+) (%d+) (%d)')
  local last_seq, has_checkpoint = after_seq + count, checkpoint_seq ~= '0'
  local stored = redis.call('HMGET', head, 'epoch', 'seq')
  local outcome = WRITTEN

  if stored[1] ~= epoch then
    outcome = stored[1] and tonumber(stored[1]) > tonumber(epoch) and FENCED or DIVERGED
  elseif stored[2] ~= after_seq then
    -- An epoch has one writer, who never writes a seq twice: the same end means the same steps.
    outcome = tonumber(stored[2]) == last_seq and WRITTEN or DIVERGED
  else
    for i = 1, tonumber(count) do
      redis.call('XADD', steps, 'MAXLEN', '~', history_steps, after_seq + i, 's', ARGV[at + i])
    end
    redis.call('HSET', head, 'seq', last_seq)
    if has_checkpoint then
      redis.call('HSET', head, 'checkpoint', ARGV[at + count + 1], 'checkpoint_seq', checkpoint_seq)
    end
    if closes == '1' then
      redis.call('SREM', live, code)
      redis.call('PEXPIRE', head, retention_ms)
      redis.call('PEXPIRE', steps, retention_ms)
    end
  end

  outcomes[#outcomes + 1] = outcome
  at = at + 1 + count + (has_checkpoint and 1 or 0)
end
return outcomes
