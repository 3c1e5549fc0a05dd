-- The listings that one player has to do with.
local listings = codes_of(ARGV[1])
for i, code in ipairs(listings) do
  listings[i] = redis.call('HGET', rooms, code)
end
return listings
