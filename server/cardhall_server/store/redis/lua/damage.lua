-- What the scripts share that must not fail for many rooms because of one that is damaged.

-- As redis.call, but gives false for a key of the wrong type, or a stream that is past the id.
local function try(...)
  local reply = redis.pcall(...)
  if type(reply) ~= 'table' or not reply.err then
    return reply
  elseif string.find(reply.err, 'WRONGTYPE') or string.find(reply.err, 'equal or smaller') then
    return false
  end
  error(reply)
end

-- Nothing can be read from such a key, so it might as well be missing.
local function drop_wrong_types(head, ...)
  if not try('HMGET', head, 'seq') then
    redis.call('PEXPIRE', head, 0)
  end
  for _, stream in ipairs({ ... }) do
    if not try('XRANGE', stream, 0, 0) then
      redis.call('PEXPIRE', stream, 0)
    end
  end
end

