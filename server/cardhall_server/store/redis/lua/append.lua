-- Append steps to any number of rooms, each on the condition of its epoch and its last seq.
-- Gives the codes of the rooms that were refused.
--
-- KEYS: for each room, its head and its steps; its rounds, if it has endings; and the sorted set
--       of each of its jobs.
-- ARGV: how many steps and rounds are kept, and the rooms' headers in MessagePack. Then for each
--       room: its steps, its checkpoint if checkpoint_seq is not 0, each ending's id and entry, and
--       each job's topic, due_ms and data.
local history_steps, history_rounds = ARGV[1], ARGV[2]
local ALL = '1000000000' -- nothing is dropped of a room whose rounds wait for the archive
local refused, k, at = {}, 1, 4

for _, header in ipairs(cmsgpack.unpack(ARGV[3])) do
  local code, epoch, after_seq, count, checkpoint_seq, endings, jobs = unpack(header)
  checkpoint_seq, endings, jobs = checkpoint_seq or 0, endings or 0, jobs or 0
  local head, steps, last_seq = KEYS[k], KEYS[k + 1], after_seq + count
  local endings_at = at + count + (checkpoint_seq > 0 and 1 or 0)
  local jobs_at, jobs_k = endings_at + 2 * endings, k + (endings > 0 and 3 or 2)
  local stored = try('HMGET', head, 'epoch', 'seq', 'unarchived') or {}
  local is_owner, stored_seq, waits = tonumber(stored[1]) == epoch, tonumber(stored[2]), stored[3]
  local follows = is_owner and stored_seq == after_seq
  local most_steps = waits and ALL or history_steps
  for i = 1, count do
    follows = follows
      and try('XADD', steps, 'MAXLEN', '~', most_steps, after_seq + i, 's', ARGV[at + i - 1])
  end

  if follows then
    redis.call('HSET', head, 'seq', last_seq)
    if checkpoint_seq > 0 then
      redis.call('HSET', head, 'checkpoint', ARGV[at + count], 'checkpoint_seq', checkpoint_seq)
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
  elseif is_owner and stored_seq == last_seq then
    -- A repeat: an epoch has one writer, who never writes a seq twice. It writes something all the
    -- same, because WAIT waits only for what its own connection wrote.
    redis.call('HSET', head, 'seq', last_seq)
  else
    refused[#refused + 1] = code
  end

  k, at = jobs_k + jobs, jobs_at + 3 * jobs
end
return refused
