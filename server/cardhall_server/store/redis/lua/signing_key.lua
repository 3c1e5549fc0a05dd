-- Stamp an empty store with a format and a signing key, and give the key that the store has.
local meta = KEYS[1]
local format, signing_key = ARGV[1], ARGV[2]

if redis.call('EXISTS', meta) == 0 then
  redis.call('HSET', meta, 'format', format, 'signing_key', signing_key)
end
return redis.call('HGET', meta, 'signing_key')
