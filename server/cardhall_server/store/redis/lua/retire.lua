-- A closed room needs no owner, and is kept only for its retention; or, unless `wait_ms` is 0,
-- until it is archived.
local retention_ms, wait_ms = tonumber(ARGV[2]), tonumber(ARGV[3])

if redis.call('HDEL', owners, code) == 1 then
  drop_wrong_types(head)
  if wait_ms > 0 and redis.call('EXISTS', head) == 1 then
    await_archive(retention_ms, wait_ms)
  else
    expire(retention_ms)
  end
end
