-- Append steps to any number of rooms, each on the condition of its epoch and its last seq.
-- Gives the codes of the rooms that were refused.
--
-- KEYS: for each room, its head and its steps; its rounds, if it has endings; and the sorted set
--       of each of its jobs.
-- ARGV: "steps rounds", which say how many of each are kept. Then for each room:
--       "code epoch after_seq count checkpoint_seq endings jobs" (joined, as each argument costs
--       time), its steps, its checkpoint if checkpoint_seq is not 0, each ending's id and entry,
--       and each job's topic, due_ms and data.
local history_steps, history_rounds = string.match(ARGV[1], '(%d+) (%d+)')
local ALL = '1000000000' -- nothing is dropped of a room whose rounds wait for the archive
local refused, k, at = {}, 1, 2

while k <= #KEYS do
  local head, steps = KEYS[k], KEYS[k + 1]
  local code, epoch, after_seq, count, checkpoint_seq, endings, jobs =
    string.match(ARGV[at], '(%S+) (%d+) (%d+) (%d+) (%d+) (%d+) (%d+)')
  local last_seq, has_checkpoint = after_seq + count, checkpoint_seq ~= '0'
  local endings_at = at + 1 + count + (has_checkpoint and 1 or 0)
  local jobs_at, jobs_k = endings_at + 2 * endings, k + (endings == '0' and 2 or 3)
  local stored = try('HMGET', head, 'epoch', 'seq', 'unarchived') or {}
  local follows = stored[1] == epoch and stored[2] == after_seq
  local waits = stored[3]
  local most_steps = waits and ALL or history_steps
  for i = 1, tonumber(count) do
    follows = follows
      and try('XADD', steps, 'MAXLEN', '~', most_steps, after_seq + i, 's', ARGV[at + i])
  end

  if follows then
    redis.call('HSET', head, 'seq', last_seq)
    if has_checkpoint then
      redis.call('HSET', head, 'checkpoint', ARGV[at + count + 1], 'checkpoint_seq', checkpoint_seq)
    end
    for i = 0, jobs - 1 do
      local topic, due_ms, data = unpack(ARGV, jobs_at + 3 * i, jobs_at + 3 * i + 2)
      redis.call('ZADD', KEYS[jobs_k + i], 'NX', due_ms, data)
      if topic == 'unarchived' then
        waits = true
        redis.call('HSET', head, 'unarchived', 1)
      end
    end
    for i = endings_at, jobs_at - 1, 2 do
      local rounds, id, entry = KEYS[k + 2], ARGV[i], ARGV[i + 1]
      if entry ~= '' then
        drop_wrong_types(head, rounds)
        try('XADD', rounds, 'MAXLEN', waits and ALL or history_rounds, id, 'r', entry)
      end
    end
  elseif stored[1] == epoch and tonumber(stored[2]) == last_seq then
    -- A repeat: an epoch has one writer, who never writes a seq twice. It writes something all the
    -- same, because WAIT waits only for what its own connection wrote.
    redis.call('HSET', head, 'seq', last_seq)
  else
    refused[#refused + 1] = code
  end

  k, at = jobs_k + jobs, jobs_at + 3 * jobs
end
return refused
