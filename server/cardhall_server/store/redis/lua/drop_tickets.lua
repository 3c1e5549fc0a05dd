-- Drop all tickets if the master is new. An old one may name a table that is long over, or a seeker
-- who has gone, and the seekers' own nodes write the true ones again.
local master, run_id = KEYS[4], ARGV[1]

local earlier = redis.call('GET', master)
if run_id ~= '' and run_id ~= earlier then
  redis.call('SET', master, run_id)
  for i = 1, earlier and 3 or 0 do
    redis.call('PEXPIRE', KEYS[i], 0)
  end
end
