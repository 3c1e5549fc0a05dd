-- Append steps to any number of rooms, each on the condition of its epoch and its last seq.
-- Gives the codes of the rooms that were refused.
--
-- KEYS: for each room, its head and its steps; and if it has endings, its rounds and its
--       partition's results, unarchived rooms and matches.
-- ARGV: "steps rounds", which say how many of each are kept. Then for each room:
--       "code epoch after_seq count checkpoint_seq endings" (joined, as each argument costs time),
--       its steps, its checkpoint if checkpoint_seq is not 0, and for each ending its id, entry,
--       result, archive_ms and finished match.
local history_steps, history_rounds = string.match(ARGV[1], '(%d+) (%d+)')
local ALL = '1000000000' -- nothing is dropped of a room whose rounds wait for the archive
local refused, k, at = {}, 1, 2

while k <= #KEYS do
  local head, steps = KEYS[k], KEYS[k + 1]
  local code, epoch, after_seq, count, checkpoint_seq, endings =
    string.match(ARGV[at], '(%S+) (%d+) (%d+) (%d+) (%d+) (%d+)')
  local last_seq, has_checkpoint = after_seq + count, checkpoint_seq ~= '0'
  local endings_at = at + 1 + count + (has_checkpoint and 1 or 0)
  local next_at = endings_at + 5 * endings
  local stored = try('HMGET', head, 'epoch', 'seq', 'unarchived') or {}
  local follows = stored[1] == epoch and stored[2] == after_seq
  local most_steps = stored[3] and ALL or history_steps
  for i = 1, tonumber(count) do
    follows = follows
      and try('XADD', steps, 'MAXLEN', '~', most_steps, after_seq + i, 's', ARGV[at + i])
  end

  if follows then
    redis.call('HSET', head, 'seq', last_seq)
    if has_checkpoint then
      redis.call('HSET', head, 'checkpoint', ARGV[at + count + 1], 'checkpoint_seq', checkpoint_seq)
    end
    for i = endings_at, next_at - 1, 5 do
      local rounds, results, unarchived, matches = unpack(KEYS, k + 2, k + 5)
      local waits = ARGV[i + 3] ~= '0'
      if ARGV[i + 1] ~= '' then
        drop_wrong_types(head, rounds)
        try('XADD', rounds, 'MAXLEN', waits and ALL or history_rounds, ARGV[i], 'r', ARGV[i + 1])
      end
      if ARGV[i + 2] ~= '' then
        redis.call('ZADD', results, 0, ARGV[i + 2])
      end
      if waits then
        redis.call('HSET', head, 'unarchived', 1)
        redis.call('ZADD', unarchived, 'NX', ARGV[i + 3], code)
      end
      if ARGV[i + 4] ~= '' then
        redis.call('ZADD', matches, ARGV[i + 3], ARGV[i + 4])
      end
    end
  elseif stored[1] == epoch and tonumber(stored[2]) == last_seq then
    -- A repeat: an epoch has one writer, who never writes a seq twice. It writes something all the
    -- same, because WAIT waits only for what its own connection wrote.
    redis.call('HSET', head, 'seq', last_seq)
  else
    refused[#refused + 1] = code
  end

  k, at = k + (endings == '0' and 2 or 6), next_at
end
return refused
