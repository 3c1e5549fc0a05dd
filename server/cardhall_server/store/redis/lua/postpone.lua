-- Make a waiting result due later; with a third argument, only if it is due by that time.
local results = KEYS[1]
local result, until_ms, if_due_ms = ARGV[1], ARGV[2], tonumber(ARGV[3])

local due_ms = tonumber(redis.call('ZSCORE', results, result))
if not due_ms or (if_due_ms and due_ms > if_due_ms) then
  return 0
end
redis.call('ZADD', results, until_ms, result)
return 1
