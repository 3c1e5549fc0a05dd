-- Make a job due later, unless it is gone or has been postponed past `due_ms`.
local jobs = KEYS[1]
local data, due_ms, until_ms = ARGV[1], tonumber(ARGV[2]), ARGV[3]

local stored_ms = tonumber(redis.call('ZSCORE', jobs, data))
if not stored_ms or stored_ms > due_ms then
  return 0
end
redis.call('ZADD', jobs, until_ms, data)
return 1
