-- The listings on one shelf that come after a code.
local listings = filed_under(shelves, ARGV[1], ARGV[2], ARGV[3])
for i, code in ipairs(listings) do
  listings[i] = redis.call('HGET', rooms, code)
end
return listings
