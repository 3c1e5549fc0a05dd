-- Give these players' tickets, and keep them for longer.
local found = {}
for i = 2, #ARGV do
  local ticket, _, keep_ms = read(ARGV[i])
  found[i - 1] = ticket
  redis.call('ZADD', expiries, 'XX', now_ms + (keep_ms or longest_ms), ARGV[i])
end
keep_keys()
return found
