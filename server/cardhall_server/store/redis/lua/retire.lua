-- A closed room needs no owner, and is kept only for its retention.
local head, steps, owners, rounds = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local code, retention_ms = ARGV[1], ARGV[2]

if redis.call('HDEL', owners, code) == 1 then
  redis.call('PEXPIRE', head, retention_ms)
  redis.call('PEXPIRE', steps, retention_ms)
  redis.call('PEXPIRE', rounds, retention_ms)
end
