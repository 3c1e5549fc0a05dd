-- What compare.lua and rebase.lua share. ARGV begins with a node's copy of a room.
local MISSING, WHOLE, ANOTHERS = -1, -2, -3
local head, steps, owners, rounds = unpack(KEYS)
local code, creation_key, node, epoch, seq, wait_ms = unpack(ARGV, 1, 6)

-- The last step that Redis has, if that is less than the copy has.
local function stored_seq()
  local stored = redis.pcall('HMGET', head, 'founding', 'epoch', 'seq', 'claimed_seq')
  if stored.err then
    return ANOTHERS
  elseif not (tonumber(stored[2]) and tonumber(stored[3])) then
    return MISSING
  elseif stored[1] ~= creation_key and stored[1] ~= '' then
    return ANOTHERS
  elseif tonumber(stored[3]) < tonumber(seq) then
    -- A later claim stands once it has a step of its own.
    local has_forked = tonumber(stored[2]) > tonumber(epoch) and stored[3] ~= stored[4]
    return has_forked and ANOTHERS or tonumber(stored[3])
  elseif tonumber(stored[2]) < tonumber(epoch) then
    return tonumber(stored[3]) == tonumber(seq) and tonumber(seq) or ANOTHERS -- the claim was lost
  end
  return (stored[2] == epoch or redis.call('HGET', owners, code) == node) and WHOLE or ANOTHERS
end

if redis.call('HGET', repairing, node) then
  redis.call('PEXPIRE', repairing, wait_ms)
end

