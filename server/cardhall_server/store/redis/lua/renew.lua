-- Renew a node's lease. Give 1 if it had none, and all the nodes whose leases hold. Only Redis's
-- clock is read, so the nodes' need not agree.
local nodes = KEYS[1]
local node, lease_ms = ARGV[1], ARGV[2]

local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', nodes, '-inf', now_ms)
local added = redis.call('ZADD', nodes, now_ms + lease_ms, node)
return { added, redis.call('ZRANGE', nodes, 0, -1) }
