-- Give how far Redis has a room, and vouch for it if it is whole.
local found = stored_seq()
if found == WHOLE then
  redis.call('HSET', head, 'generation', generation)
end
return found
