-- What retire.lua and sweep.lua share.
local head, steps, owners, rounds, unarchived = unpack(KEYS)
local code = ARGV[1]
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

local function expire(ms)
  for _, key in ipairs({ head, steps, rounds }) do
    redis.call('PEXPIRE', key, string.format('%d', ms))
  end
end

-- Keep a closed room until it is archived. Its head notes when it is to expire after that.
local function await_archive(retention_ms, wait_ms)
  redis.call('HSET', head, 'expires_ms', string.format('%d', now_ms + retention_ms))
  redis.call('ZADD', unarchived, 'NX', now_ms, code)
  expire(math.max(retention_ms, wait_ms))
end

