-- Give these players' tickets, and keep them for longer.
local found = {}
for i = 2, #ARGV do
  found[i - 1] = read(ARGV[i])
  redis.call('ZADD', expiries, 'XX', now_ms + ticket_ms, ARGV[i])
end
keep_keys()
return found
