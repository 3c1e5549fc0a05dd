-- What the scripts share that use a partition's generation, which generations.py explains. Their
-- last two KEYS are these:
--
-- generations: `run_id` of the master; the `number` of its generation; the last number that `lost`
-- repairing:   the nodes that have yet to compare their rooms, by until when each is waited for
local generations, repairing = KEYS[#KEYS - 1], KEYS[#KEYS]
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)
local run_id, generation, lost = unpack(redis.call('HMGET', generations, 'run_id', 'number', 'lost'))
generation, lost = tonumber(generation) or 0, tonumber(lost) or 0

local BEING_REPAIRED = redis.error_reply('TRYAGAIN the nodes are checking what Redis has kept')

local function is_being_repaired()
  return redis.call('ZRANGEBYSCORE', repairing, now_ms, '+inf', 'LIMIT', 0, 1)[1] ~= nil
end

