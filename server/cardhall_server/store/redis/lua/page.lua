-- The listings on one index that come after a code.
local listings = filed_under(indexes, ARGV[1], ARGV[2], ARGV[3])
for i, code in ipairs(listings) do
  listings[i] = redis.call('HGET', rooms, code)
end
return listings
